#!/bin/sh
# Indexes the example notes into a scratch home, and asks three questions. `make demo` runs it.
set -e
export CLEW_HOME=.demo

run() {
    printf '\n$ clew %s "%s"\n' "$1" "$2"
    clew "$1" "$2" --project demo
}

run index example/notes
run ask "Who maintains the cache that our builds use?"
run ask "経費の精算に使うツールの管理者は誰ですか？"
run ask "What is Agentic RAG?"
