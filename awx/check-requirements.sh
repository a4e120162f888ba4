#!/bin/sh
# Installs what ansible-builder would put in the image into a clean virtual environment. It needs a package index.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

ansible-builder create --file "$here/execution-environment.yml" --context "$work/context" --output-filename Containerfile
"${PYTHON:-python3}" -m venv "$work/venv"
build=$work/context/_build
mkdir -p "$work/collections/ansible_collections"
python3 "$build/scripts/introspect.py" introspect --user-pip "$build/requirements.txt" --write-pip "$work/requirements.txt" \
    "$work/collections" > /dev/null
core=$(sed -n 's/^ARG ANSIBLE_INSTALL_REFS="\(.*\)"$/\1/p' "$work/context/Containerfile")
# shellcheck disable=SC2086 # It holds several requirements.
"$work/venv/bin/pip" install --quiet --disable-pip-version-check $core --requirement "$work/requirements.txt"
"$work/venv/bin/pip" check
cd "$work"
PATH=$work/venv/bin:$PATH ansible-playbook "$here/../playbooks/inspect.yml" --inventory localhost, \
    --extra-vars "ascend_output=$work/output ascend_fail_on=none" < /dev/null
