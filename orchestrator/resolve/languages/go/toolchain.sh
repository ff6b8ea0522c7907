# Runs once in a new toolchain's folder. Compiles and vets the part of the standard library that every test imports.
export CGO_ENABLED=0 GOTOOLCHAIN=local GOCACHE="$PWD/build-cache" GOGC=400
printf 'package imports\n\nimport "testing"\n\nfunc TestImports(*testing.T) {}\n' >/tmp/imports_test.go
# If this fails, each set-up compiles what is missing.
programs/go test /tmp/imports_test.go || true
