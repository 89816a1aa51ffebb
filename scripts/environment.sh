# Sourced by run and test, which set $root. `prepare NAME` makes .venv hold the checkout and the
# pins of requirements/NAME.txt, and does nothing when it already does.
venv=$root/.venv

find_python() {
    for python in python3 python3.13 python3.12 python3.11 python; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "pencilgames needs Python 3.11 or later. Install it and run this again." >&2
    exit 1
}

prepare() {
    wanted="$root $(cat "$root/pyproject.toml" "$root/requirements/$1.txt" | cksum)"
    [ -x "$venv/bin/python" ] && [ "$(cat "$venv/$1.stamp" 2>/dev/null)" = "$wanted" ] && return
    echo "Installing into $venv. This happens once." >&2
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        find_python
        "$python" -m venv --clear "$venv" >&2 || {
            echo "Could not make a virtual environment. On Debian or Ubuntu, install python3-venv." >&2
            exit 1
        }
    fi
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        -r "$root/requirements/$1.txt" -e "$root" >&2 || {
        echo "Could not install the dependencies. Check the network and run this again." >&2
        exit 1
    }
    # An editable install is not compiled for us, and the first start should be quick too.
    "$venv/bin/python" -m compileall -q "$root/scripts/pencilgames" "$root/protocol" \
        "$root/server" "$root/client" >&2 || true
    echo "$wanted" >"$venv/$1.stamp"
}
