# Sourced by the wrapper of each Python program.
probe=${0%/bin/*}
case ${PYTHONPATH-} in
"$probe" | "$probe":*) ;;
*) export PYTHONPATH="$probe${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
