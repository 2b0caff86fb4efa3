# Completion for bash. The options and the lessons come from jvmscope itself, so they cannot go out of date.
# shellcheck shell=bash

_jvmscope_words() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$current")
}

# Folders, and the files whose names match.
_jvmscope_files() {
    local file
    compopt -o filenames 2>/dev/null
    while IFS= read -r file; do
        if [[ -d ${file/#\~/$HOME} || $file =~ $1 ]]; then COMPREPLY+=("$file"); fi
    done < <(compgen -f -- "$current")
}

_jvmscope_options() {
    "$program" "${command[@]}" --help --lang en | grep -oP '  \K(-X(m[nsx]|ss)|-[-\w:+]{2,}=?|-o)'
}

_jvmscope_all_flags() {
    "$program" -XX:+PrintFlagsFinal 2>/dev/null |
        awk '$3 == "=" { print $1 == "bool" ? "-XX:+" $2 "\n-XX:-" $2 : "-XX:" $2 "=" }'
}

# The flags in the help come first. Bash breaks words at a colon, so it may want only what follows that.
_jvmscope_flags() {
    local dropped=${1%"$current"} current=$1
    _jvmscope_words "$(_jvmscope_options)"
    if ((${#COMPREPLY[@]} == 0)); then _jvmscope_words "$(_jvmscope_all_flags)"; fi
    COMPREPLY=("${COMPREPLY[@]#"$dropped"}")
}

_jvmscope() {
    local program=$1 current=$2 previous=$3 command=()
    local commands='run state trace record check outcomes class exercises lesson'
    if ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]]; then command=("${COMP_WORDS[1]}"); fi
    COMPREPLY=()

    case $previous in
    --view) _jvmscope_words 'overview bytecode heap classes threads objects compiler' ;;
    --collector) _jvmscope_words 'serial parallel g1 mark-sweep mark-compact copying reference-counting' ;;
    --memory) _jvmscope_words 'sequential x86 java' ;;
    --tool) _jvmscope_words 'jstack jmap jstat' ;;
    --theme) _jvmscope_words 'light dark' ;;
    --lang) _jvmscope_words 'en zh' ;;
    --statics) _jvmscope_words 'hotspot specification' ;;
    --course) _jvmscope_words 'whole first' ;;
    --live) _jvmscope_words 'class site' ;;
    --only) _jvmscope_words gc ;;
    --panel) _jvmscope_words "$("$program" record --help --lang en | sed -n '/^The panels/,/^$/p' | cut -d: -f2 | tr ',.' ' ')" ;;
    --jdk) _jvmscope_files '^$' ;;
    -cp | -classpath | --class-path | -jar) _jvmscope_files '\.jar$' ;;
    -o) _jvmscope_files . ;;
    *)
        if [[ ${COMP_LINE:0:COMP_POINT} =~ \ (-XX:[^ ]*)$ ]]; then
            _jvmscope_flags "${BASH_REMATCH[1]}"
        elif [[ $current == -* ]]; then
            _jvmscope_words "$(_jvmscope_options)"
        elif [[ ${command[*]} == lesson ]]; then
            _jvmscope_words "$("$program" lesson --list 2>/dev/null)"
            _jvmscope_files '\.json$'
        else
            if ((COMP_CWORD == 1)); then _jvmscope_words "$commands"; fi
            _jvmscope_files '\.(java|class|jar|jvms|hprof|hprof.gz)$'
        fi
        ;;
    esac
    if [[ ${COMPREPLY[*]} =~ ^(-X(m[nsx]|ss)|[^ ]*=)$ ]]; then compopt -o nospace 2>/dev/null; fi
    return 0
}

complete -F _jvmscope jvmscope
