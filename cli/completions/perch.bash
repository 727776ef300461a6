# Completion for perch in bash. Load it with: source <(perch --completions bash)
_perch() {
    local rest=${COMP_LINE:0:COMP_POINT} candidate
    local -a words=()
    # COMP_WORDS is split at "=" and ":" too, and keeps its quotes, so the line is split afresh.
    local word=$'^[[:space:]]*(("[^"]*("|$)|\'[^\']*(\'|$)|\\\\.|[^[:space:]"\'\\\\])+)'
    while [[ $rest =~ $word ]]; do
        rest=${rest:${#BASH_REMATCH[0]}}
        words+=("${BASH_REMATCH[1]//[\"\'\\]/}")
    done
    [[ -n $rest ]] && words+=("")
    # bash replaces only what follows the last of those two.
    local current=${words[${#words[@]} - 1]} breaks=${COMP_WORDBREAKS//[^=:]/}
    local kept=${current%"${current##*[ $breaks]}"}
    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        COMPREPLY+=("${candidate#"$kept"}")
    done < <(perch --complete -- "${words[@]:1}" 2>/dev/null)
    if [[ ${#COMPREPLY[@]} -eq 1 && ${COMPREPLY[0]} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}
complete -o default -F _perch perch
