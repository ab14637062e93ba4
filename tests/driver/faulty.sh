#!/bin/sh
# An agent that hangs in its first turn, dies in its second, and then behaves. Each run leaves a
# child behind, and neither heeds SIGTERM. With the argument `acp` it speaks ACP, and like OpenClaw
# it refuses MCP servers.
trap '' TERM
sleep 600 &
echo "$$ $!" >>pids

take_turn() {
    echo >>turns
    case $(($(wc -l <turns))) in
    1) wait ;;
    2) echo "out of luck with $SOME_KEY" >&2 && exit 3 ;;
    esac
}

if [ "$*" != acp ]; then
    take_turn
    echo '{"type":"result","result":"ok","is_error":false}'
    exit
fi
echo 'A banner that is not JSON'
id=0
while read -r line; do
    id=$((id + 1))
    case $line in
    *'"session/prompt"'*) take_turn && answer='"result":{"stopReason":"end_turn"}' ;;
    *'"mcpServers":[{'*) answer='"error":{"code":-32602,"message":"no MCP servers here"}' ;;
    *) answer='"result":{"protocolVersion":1,"sessionId":"s"}' ;;
    esac
    echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$answer}"
done
wait
