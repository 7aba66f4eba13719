# Stands in for a coding host: it records how it was started, and writes what the case scripted.
# The runner sets $folder, $root and $PATH above this line.
role=$1
shift
run=1
while [ -d "$folder/seen/$role-$run" ]; do run=$((run + 1)); done
seen=$folder/seen/$role-$run
mkdir -p "$seen"

printf '%s\000' "$@" >"$seen/arguments"
printf %s "${KAPSO_HARNESS_ROOT-}" >"$seen/root"
pwd -P >"$seen/directory"
cat >"$seen/prompt"
find . -name .git -prune -o -name .kapso -prune -o -print >"$seen/holds"
if [ "$role" = verification ]; then
    git rev-parse HEAD --symbolic-full-name HEAD >"$seen/head"
fi

play=$folder/plays/$role-$run
if [ -d "$play" ]; then cp -R "$play/." "$root"; fi
if [ -f "$play.sh" ]; then . "$play.sh"; fi
printf '{"type":"result","subtype":"success","result":"EVENT-%s-%s"}\n' "$role" "$run"
