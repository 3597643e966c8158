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
run ask "When is a release cut?"
run ask "What is Agentic RAG?"
