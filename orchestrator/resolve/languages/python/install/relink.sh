for mark in "" ./*/pyvenv.cfg ./.[!.]*/pyvenv.cfg ./.[!.]*/*/pyvenv.cfg /opt/resolve/projects/*/pyvenv.cfg; do
    python=${mark:+${mark%/*}/bin/}python3
    if command -v "$python" >/dev/null; then "$python" -I -c "$relink_program" "$1" /workspace "$2"; fi
done
