# Sourced by the other scripts, which set $root. `prepare NAME` runs environment.py, unless it is
# plain that there is nothing to do: starting Python twice would delay the first board.
venv=$root/.venv

prepare() {
    stamp=$venv/$1.stamp
    [ -x "$venv/bin/python" ] && [ "$stamp" -nt "$root/pyproject.toml" ] &&
        [ "$stamp" -nt "$root/requirements/$1.txt" ] &&
        IFS= read -r installed <"$stamp" && [ "$installed" = "$root" ] && return
    for python in "$venv/bin/python" python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" "$root/scripts/environment.py" "$1" || exit
            return
        fi
    done
    echo "pencilgames needs Python 3.11 or later. Install it and run this again." >&2
    exit 1
}
