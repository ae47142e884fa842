#!/usr/bin/env bash
# Prints the licences of all that a package ships: Go, the modules linked in, and ONNX Runtime.
# Usage: licenses.sh ONNXRUNTIME_FOLDER
set -euo pipefail

show() {
  local files
  files=$(find "$2/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'thirdparty*' \) ! -name '*.go' | sort)
  [ -n "$files" ] || { echo "licenses.sh: $1 has no licence file" >&2; exit 1; }
  printf '\n======== %s ========\n\n' "$1"
  while read -r file; do cat "$file"; done <<< "$files"
}

# Some distributions keep Go's own licence elsewhere; the golang.org/x modules have the same text.
show "Go $(go env GOVERSION)" "$(go list -m -f '{{.Dir}}' golang.org/x/sys)"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' . | sort -u |
  while read -r name folder; do show "$name" "$folder"; done
show "ONNX Runtime" "$1"
