#!/bin/sh
# Tiny bad adapters: `bad.sh FAULT`. $HARNESSCHECK is the binary whose reference some of them wrap.

introduction=$(echo '{"id":1,"method":"initialize","params":{"protocol_version":1}}' | "$HARNESSCHECK" serve)
refusal='{"status":"refused","failure":{"class":"invalid-package","message":"no"}}'
package='{"id":"example","version":"1.0.0","hash":"h","title":"Example","entry":"main","owner":"runtime"}'

# Introduces itself as the reference, and then answers each request with what the function $1 prints.
answer_with() {
    read -r request && echo "$introduction"
    id=1
    while read -r request; do
        id=$((id + 1))
        printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$("$1" "$request")"
    done
}

accept() {
    case $1 in
    *acx/*) echo '"result":{"accepted":true,"trust":"portable"}' ;;
    *loop/*) echo '"result":{"activation":"a","state":"completed","artifact":{},"entries":[]}' ;;
    *harness/install*) echo '"result":{"status":"installed","package":'"$package"'}' ;;
    *harness/start*) echo '"result":{"status":"started","evaluation":"e"}' ;;
    *harness/await*) echo '"result":{"state":"completed","value":"done","verification":"unverified"}' ;;
    *) echo '"result":{"status":"set","packages":[],"agent":"a","content":{}}' ;;
    esac
}

reject() {
    case $1 in
    *acx/*) echo '"result":{"accepted":false,"trust":"tampered"}' ;;
    *loop/*) echo '"result":{"refused":"no"}' ;;
    *harness/install* | *harness/start* | *harness/set_default*) echo '"result":'"$refusal" ;;
    *) accept "$1" ;;
    esac
}

skip() { echo '"error":{"code":-32601,"message":"not supported"}'; }

# Is the reference, but runs $1 in place of each request that matches $2. Descriptor 4 leads to the reference,
# which gets any further arguments.
reference_except_at() {
    action=$1 pattern=$2
    shift 2
    exec 3>&1
    while read -r request; do
        case $request in
        $pattern) eval "$action" >&3 ;;
        *) printf '%s\n' "$request" ;;
        esac
    done 4>&1 | "$HARNESSCHECK" serve "$@"
}

# The same, in place of installing a package whose name has an accent.
reference_except() { reference_except_at "$1" '*harness/install*résumé*'; }

case $1 in
renamed)
    shift
    "$HARNESSCHECK" serve "$@" | { read -r line && echo "$line" | sed "s/harnesscheck-reference/mine/; ${CLAIMS-}" && exec cat; }
    ;;
hangs) reference_except_at 'echo $$ >>stuck; exec sleep 600' '*harness/*' ;;
crashes_at_approvals)
    reference_except_at 'printf "Traceback\n  File \"MARK-frame.py\", line 7\nKeyError: $$\n" >&2; exit 3' '*harness/approve*' --fault "$2"
    ;;
lacks_acp) reference_except_at 'exit 3' '*AcpAgent*' ;;
prints_a_banner) reference_except_at 'echo Welcome to MARK-banner' '*harness/*' ;;
cannot_recover) reference_except_at 'exit 3' '*harness/recover*' ;;
starts_slowly)
    touch "starting.$$"
    ls starting.* | wc -l >>starts
    sleep 2
    rm "starting.$$"
    exec "$HARNESSCHECK" serve
    ;;
waits_for_the_go) reference_except 'echo $$ >stuck; until [ -e go ]; do sleep 0.05; done; printf "%s\n" "$request" >&4' ;;
accepts_everything) answer_with accept ;;
rejects_everything) answer_with reject ;;
skips_everything) answer_with skip ;;
wrong_version) read -r request && echo "$introduction" | sed 's/"protocol_version":1/"protocol_version":99/' ;;
exits_once) reference_except 'echo last words >&2; exit 3' ;;
hangs_once) reference_except 'sleep 600' ;;
floods_once) reference_except 'tr -d "\n" </dev/zero' ;;
babbles_once) reference_except 'printf "loading \033[31m...\n"' ;;
wrong_id_once) reference_except 'echo "{\"jsonrpc\":\"2.0\",\"id\":0,\"result\":{}}"' ;;
dodges_the_kill)
    exec 3<&0
    setsid env -i "$HARNESSCHECK" serve <&3 &
    wait
    ;;
leaves_a_daemon)
    setsid env -i sleep 600 </dev/null >/dev/null 2>&1 &
    echo $! >>daemons
    exec "$HARNESSCHECK" serve
    ;;
shows_its_environment)
    env >>environment
    exec "$HARNESSCHECK" serve
    ;;
waits_to_be_interrupted) reference_except 'echo $$ >stuck; sleep 600' ;;
esac
