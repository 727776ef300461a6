#compdef perch
# Completion for perch in zsh. Load it, after compinit, with: source <(perch --completions zsh)
_perch() {
    local candidate summary
    local -a whole open
    perch --complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null | while IFS=$'\t' read -r candidate summary; do
        if [[ $candidate == *= ]]; then
            open+=("${candidate//:/\\:}${summary:+:$summary}")
        else
            whole+=("${candidate//:/\\:}${summary:+:$summary}")
        fi
    done
    if (( $#whole + $#open )); then
        _describe perch whole -- open -S ''
    else
        compset -P '-*='
        _files
    fi
}

if [[ $funcstack[1] == _perch ]]; then
    _perch "$@"
else
    compdef _perch perch
fi
