# Completion for perch in fish. Load it with: perch --completions fish | source
function __perch_complete
    set -l current (commandline -ct)
    set -l words (commandline -opc) "$current"
    set -l found (perch --complete -- $words[2..-1] 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$current"
    end
end
complete -c perch -f -a '(__perch_complete)'
