# Moves the functions that are in use into one section, where guard.awk can reach more returns with
# a short branch. The others keep their own sections, which the linker drops. Give the file twice.

function mark_used(section,    words, i) {
    if (section in used)
        return
    used[section] = 1
    for (i = split(mentions[section], words, /[^A-Za-z0-9_.]+/); i; i--)
        if (words[i] in home)
            mark_used(home[words[i]])
}

$1 == ".text" || $1 == ".section" {
    section = $1 == ".text" ? $1 : $2
    sub(/,.*/, "", section)
}

NR == FNR {
    if ($1 == ".global")
        mentions["outside"] = mentions["outside"] " " $2
    else if (/^[^\t @]+:/)
        home[substr($1, 1, length($1) - 1)] = section
    else if (/^\t\.set\t/)
        home[substr($2, 1, index($2, ",") - 1)] = section
    else if (/^\t(b[a-z.]*|mov[wt]|\.word)\t/)
        mentions[section] = mentions[section] " " $NF
    next
}

FNR == 1 { mark_used("outside") }

# A section that has its function's name is the compiler's choice, and no linker script's.
$1 == ".section" && section in used && section ~ /^\.text\./ && substr(section, 7) in home {
    $0 = "\t.text"
}

{ print }
