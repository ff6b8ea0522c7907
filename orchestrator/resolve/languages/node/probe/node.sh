# Sourced before `node` runs. Puts the probe back where a script or a workflow has replaced NODE_OPTIONS.
if [ -n "${RESOLVE_PROBE-}" ] && [ -z "${RESOLVE_PROBE_RUN-}${NODE_TEST_CONTEXT-}" ]; then
    case ${NODE_OPTIONS-} in
        *node_probe.cjs*) ;;
        *) export NODE_OPTIONS="--require=$RESOLVE_PROBE/node_probe.cjs ${NODE_OPTIONS-}" ;;
    esac
    case " $* " in *" --test "*) resolve_runs=node ;; esac
fi
