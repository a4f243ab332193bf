# Bash completion for blitc. It asks the program what there is, so it is never out of date.

_blitc_words() {
    local program=$1 previous=$2 subcommand=${COMP_WORDS[1]}
    if ((COMP_CWORD == 1)); then
        "$program" --help | sed -n 's/^[a-z: ]* blitc \([a-z]*\) .*/\1/p'
    elif [[ $3 == -W* ]]; then
        "$program" --warnings | sed -n 's/^ *\([a-z][a-z0-9-]*\)  .*/-W\1 -Wno-\1/p'
    elif [[ $3 == -* ]]; then
        "$program" "$subcommand" --help | grep -oE -- '^  (-., )?--[a-z-]+' | tr -d ,
    elif [[ $previous == --target ]]; then
        "$program" asm --target '?' none.s -o none.bin 2>&1 |
            sed -n 's/.*choose from \(.*\), or .*/\1/p' | tr -d ,
    elif [[ $previous == --* ]]; then
        "$program" "$subcommand" --help | sed -n "s/^  $previous \([a-z0-9]*|[^ ]*\) .*/\1/p" |
            tr '|' ' '
    fi
}

_blitc() {
    local current=$2 previous=$3
    # Bash splits --syntax=gas into three words.
    [[ $current == = ]] && current=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    local words=$(_blitc_words "${1/#\~/$HOME}" "$previous" "$current" 2>/dev/null)
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}

# With nothing to offer, bash completes file names.
complete -o default -F _blitc blitc
