#!/bin/bash
# Installed as /usr/local/bin/zonk. Commands that use the table's data run as the table's user, who owns it.
# That user cannot enter your home folder, so a file or folder that you name is carried through a temporary one.
set -uo pipefail
readonly ZONK=/opt/zonk-table/current/bin/zonk NAME=zonk-table
arguments=("$@")

as_table() { sudo -H -u "$NAME" "$@"; }

fail() {
    echo "$1" >&2
    exit 1
}

needs_the_tables_user() {
    [[ ${1-} =~ ^(backup|calibrate|doctor|pair|record|report|restore|run|token)$ && $(id -un) != "$NAME" ]] || return 1
    case " $* " in
        *" --help "* | *" -h "*) return 1 ;;
        *" --data"[\ =]/var/lib/"$NAME"*) return 0 ;;
        *" --data"*) return 1 ;;
        *" --config"[\ =]/etc/"$NAME"/*) return 0 ;;
        *" --config"*) return 1 ;;
    esac
}

# The place among the arguments of the first that is neither the command, an option nor an option's value.
path_index() {
    local index
    for ((index = 1; index < ${#arguments[@]}; index++)); do
        case ${arguments[index]} in
            --config | --data | --calibration | --games | --saved | --wait) ((index++)) ;;
            -*) ;;
            *) echo "$index" && return ;;
        esac
    done
    return 1
}

carry_in() {
    case $command in
        restore)
            [[ -f $path && -r $path ]] || fail "Cannot read $path."
            as_table tee "$carried" <"$path" >/dev/null
            ;;
        record) # New pictures are added to the labels that are there already.
            [[ ! -e $path/labels.json ]] || tar -C "$path" -c labels.json | as_table tar -C "$carried" -x
            ;;
    esac
}

carry_out() {
    case $command in
        record) mkdir -p -- "$path" && as_table tar -C "$carried" -c . | tar -C "$path" -x --no-overwrite-dir ;;
        backup | report) as_table cat "$carried" >"$path.new" && sync -- "$path.new" && mv -T -- "$path.new" "$path" ;;
    esac
}

with_the_given_path() {
    local line
    while IFS= read -r line || [[ -n $line ]]; do echo "${line//"$carried"/"$path"}"; done
}

clean_up() {
    [[ -z $folder ]] || as_table rm -rf "$folder"
    [[ $stopped == no ]] || sudo systemctl start "$NAME"
}

needs_the_tables_user "$@" || exec "$ZONK" "$@"
command=$1 folder='' stopped=no
if [[ ! $command =~ ^(backup|record|report|restore)$ ]] || ! index=$(path_index); then
    exec sudo -H -u "$NAME" "$ZONK" "$@"
fi

trap clean_up EXIT
path=${arguments[index]} carried=${arguments[index]}
if [[ $path != /var/lib/"$NAME"/* ]]; then
    folder=$(as_table mktemp -d /var/tmp/zonk-XXXXXX) || exit
    [[ $command == record ]] && carried=$folder || carried=$folder/$(basename -- "$path")
    arguments[index]=$carried
    carry_in || fail "$path could not be handed to the table; is the card full?"
fi
if [[ $command == restore ]] && systemctl --quiet is-active "$NAME"; then
    sudo systemctl stop "$NAME" && stopped=yes
fi
# Errors and progress show at once, and the result only when the file has arrived.
result=$({ as_table "$ZONK" "${arguments[@]}" 2>&1 >&3 | with_the_given_path >&2; } 3>&1) || exit
[[ -z $folder ]] || carry_out || fail "Cannot write $path."
with_the_given_path <<<"$result"
