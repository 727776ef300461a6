# Completion for perch in bash. Load it with: source <(perch --completions bash)
_perch() {
    local line=${COMP_LINE:0:COMP_POINT} candidate
    local -a words
    # COMP_WORDS is split at "=" too, so the line is split afresh.
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    local current=${words[${#words[@]} - 1]}
    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        [[ $current == *=* && $COMP_WORDBREAKS == *=* ]] && candidate=${candidate##*=}
        COMPREPLY+=("$candidate")
    done < <(perch --complete -- "${words[@]:1}" 2>/dev/null)
    if [[ ${#COMPREPLY[@]} -eq 1 && ${COMPREPLY[0]} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}
complete -o default -F _perch perch
