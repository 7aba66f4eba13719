# Stands in for a coding host: it records how it was started, and writes what the case says.
# The runner sets $folder, $root and $runners_path above this line.
given_path=$PATH
PATH=$runners_path
role=$1
shift
run=1
while [ -d "$folder/runs/$role-$run" ]; do run=$((run + 1)); done
record=$folder/runs/$role-$run
mkdir -p "$record/kept"

printf '%s\000' "$@" >"$record/arguments"
env -0 PATH="$given_path" >"$record/environment"
pwd -P >"$record/directory"
cat >"$record/prompt"
find . -name .git -prune -o -name .kapso -prune -o -print >"$record/holds"
# A skill may be staged as a link to its folder.
find -L ./.claude/skills ./.agents/skills >>"$record/holds" 2>/dev/null
cp -RL .claude .agents .codex "$record/kept" 2>/dev/null
if [ "$role" = verification ]; then
    git rev-parse HEAD --symbolic-full-name HEAD >"$record/head"
fi

exit_code=0
actions=$folder/actions/$role-$run
if [ -d "$actions" ]; then cp -R "$actions/." "$root"; fi
if [ -f "$actions.sh" ]; then . "$actions.sh"; fi
printf '{"type":"result","subtype":"success","result":"EVENT-%s-%s"}\n' "$role" "$run"
exit "$exit_code"
