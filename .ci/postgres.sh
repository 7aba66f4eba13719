# Sourced after setup.sh: a private PostgreSQL server, which is stopped when the step ends.
debian postgresql
bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)

# The server refuses to run as root.
as_owner() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi; }
give_to_owner() { [ "$(id -u)" != 0 ] || chown postgres "$@"; }

chmod o+x "$scratch"
# Under `offline` even root cannot enter the server's own folder, so its socket has another.
mkdir -m 755 "$scratch/server" "$scratch/socket"
give_to_owner "$scratch/server" "$scratch/socket"
as_owner "$bin/initdb" --no-sync --auth trust --username tester --encoding UTF8 "$scratch/server" > /dev/null

# start_postgres OPTION...
start_postgres() {
    at_exit='as_owner "$bin/pg_ctl" stop -s -m immediate -D "$scratch/server"; '$at_exit
    # Only its clients are killed, so it need not wait for the disk.
    as_owner "$bin/pg_ctl" start -s -w -D "$scratch/server" -l "$scratch/server/log" -o "-c fsync=off -k $scratch/socket $*"
}
