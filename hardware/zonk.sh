#!/bin/sh
# Installed as /usr/local/bin/zonk. Commands that use the table's data run as the table's user, who owns it.
zonk=/opt/zonk-table/current/bin/zonk

uses_the_tables_data() {
    case " $* " in
        *" --help "* | *" -h "*) return 1 ;;
        *[\ =]/var/lib/zonk-table*) return 0 ;;
        *" --data"*) return 1 ;;
        *[\ =]/etc/zonk-table/*) return 0 ;;
        *" --config"*) return 1 ;;
    esac
}

case "${1-}" in
    calibrate | doctor | pair | record | run | token)
        if uses_the_tables_data "$@" && [ "$(id -un)" != zonk-table ]; then
            exec sudo -H -u zonk-table "$zonk" "$@"
        fi
        ;;
esac
exec "$zonk" "$@"
