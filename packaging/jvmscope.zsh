#compdef jvmscope
# Completion for zsh. The options and the lessons come from jvmscope itself, so they cannot go out of date.

local -a names=(run state trace record check outcomes class exercises lesson) chosen
(( CURRENT > 2 )) && chosen=(${(M)names:#$words[2]})

case $words[CURRENT-1] in
--view) compadd overview bytecode heap classes threads objects compiler ;;
--collector) compadd serial parallel g1 mark-sweep mark-compact copying reference-counting ;;
--memory) compadd sequential x86 java ;;
--tool) compadd jstack jmap jstat ;;
--theme) compadd light dark ;;
--lang) compadd en zh ;;
--statics) compadd hotspot specification ;;
--course) compadd whole first ;;
--live) compadd class site ;;
--only) compadd gc ;;
--panel) compadd $($words[1] record --help --lang en | sed -n '/^The panels/,/^$/p' | cut -d: -f2 | tr ',.' ' ') ;;
--jdk) _files -/ ;;
-cp | -classpath | --class-path | -jar) _files -g '*.jar' ;;
-o) _files ;;
*)
    if [[ $PREFIX == -XX:* ]]; then
        local -a flags=($($words[1] -XX:+PrintFlagsFinal 2>/dev/null |
            awk '$3 == "=" { print $1 == "bool" ? "-XX:+" $2 "\n-XX:-" $2 : "-XX:" $2 "=" }'))
        compadd -S '' -- ${(M)flags:#*=}
        compadd -- ${flags:#*=}
    elif [[ $PREFIX == -* ]]; then
        local -a flags=($($words[1] $chosen --help --lang en | grep -oP '  \K(-X(m[nsx]|ss)|-[-\w:+]{2,}=?|-o)'))
        compadd -S '' -- ${(M)flags:#(-Xm?|-Xss|*=)}
        compadd -- ${flags:#(-Xm?|-Xss|*=)}
    elif [[ $chosen == lesson ]]; then
        compadd $($words[1] lesson --list 2>/dev/null)
        _files -g '*.json'
    else
        (( CURRENT == 2 )) && compadd $names
        _files -g '*.(java|class|jar|jvms|hprof|hprof.gz)'
    fi
    ;;
esac
