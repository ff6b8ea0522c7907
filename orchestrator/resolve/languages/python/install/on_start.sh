# A user's own set-up may have made a virtual environment in the repository.
for folder in /opt/resolve/built/venv /opt/resolve/built/.venv; do
    if [ -f "$folder/pyvenv.cfg" ]; then export VIRTUAL_ENV="$folder" PATH="$folder/bin:$PATH"; fi
done
# `uv run` and its like must use what is installed, and ask for nothing.
export UV_NO_SYNC=1 UV_PYTHON_DOWNLOADS=never PDM_CHECK_UPDATE=false PIPENV_VERBOSITY=-1
