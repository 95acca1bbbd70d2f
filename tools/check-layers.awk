# The rules of check-layers.sh. Reads the table of layers, then the paths of the files to check.

FNR == NR { read_table_line(); next }
{ paths[++path_count] = $0; exists[$0] }
END {
    for (i = 1; i <= path_count; i++) check_file(paths[i])
    exit failed
}

function read_table_line(    i, below) {
    if ($1 == "layer") { current = $2; layers[current]; may[current, current] }
    if ($1 == "tool") { current = $2; tools[current] }
    for (i = 2; i <= NF; i++) {
        if ($1 == "public") public_layer[$i] = current
        if ($1 == "unstable") public_layer["unstable/" $i] = current
        if ($1 == "outside") { outside[$i]; may_outside[current, $i]; may_outside["src/" current, $i] }
        if ($1 == "uses") for (below in layers) if (($i, below) in may) may[current, below]
    }
}

function report(place, cause) {
    print place ": " cause > "/dev/stderr"
    failed = 1
}

function is_unstable(path) { return path ~ /^include\/troupe\/unstable\// }

function first_folder(path) { return match(path, /^[^\/]*\//) ? substr(path, 1, RLENGTH) : "" }

# A layer's name, the folder of a tool, an example or the benchmarks, or "" where the table has no entry.
function owner_of(path,    part, name) {
    split(path, part, "/")
    if (part[1] == "bench") return "bench"
    if (part[1] == "examples") return "examples/" part[2]
    if (part[1] == "src") return part[2] in layers ? part[2] : part[2] in tools ? "src/" part[2] : ""
    name = substr(path, length("include/troupe/") + 1)
    sub(/\.h$/, "", name)
    if (!(name in public_layer)) name = first_folder(name)
    return name in public_layer ? public_layer[name] : ""
}

function normalise(path,    part, count, kept, depth, i) {
    count = split(path, part, "/")
    for (i = 1; i <= count; i++) {
        if (part[i] == ".." && depth) depth--
        else if (part[i] != ".") kept[++depth] = part[i]
    }
    path = kept[1]
    for (i = 2; i <= depth; i++) path = path "/" kept[i]
    return path
}

# The project's file that `name` means in the file `from`, or "" for an outside header.
function resolve(from, name,    folder, i, path) {
    folder[1] = from
    sub(/[^\/]*$/, "", folder[1])
    folder[2] = "include/"
    folder[3] = "src/"
    for (i = 1; i <= 3; i++) if ((path = normalise(folder[i] name)) in exists) return path
    return ""
}

# Why the file `from` may not include `name`, or "" if it may.
function objection(from, name,    owner, target, other) {
    owner = owner_of(from)
    target = resolve(from, name)
    if (target == "") {
        if (!(name in outside)) name = first_folder(name)
        if (!(name in outside)) return ""
        if (from ~ /^include\//) return "a public header may not include an outside library"
        return (owner, name) in may_outside ? "" : owner " may not use this outside library"
    }
    other = owner_of(target)
    if (from ~ /^include\// && target !~ /^include\//) return "a public header may not include a private one"
    if (is_unstable(target) && from ~ /^(include|examples)\// && !is_unstable(from))
        return "examples and promised headers may include no unstable one"
    if (!(owner in layers)) return other == owner || target ~ /^include\// ? "" : owner " may include public headers only"
    return other == "" || (owner, other) in may ? "" : "the layer " owner " may not include " other
}

function check_file(path,    line, number, cause) {
    if (owner_of(path) == "") return report(path, "belongs to no layer: add it to tools/layers.txt")
    while ((getline line < path) > 0) {
        number++
        if (!sub(/^[ \t]*#[ \t]*include[ \t]*[<"]/, "", line)) continue
        sub(/[>"].*/, "", line)
        if ((cause = objection(path, line)) != "") report(path ":" number, line ": " cause)
    }
    close(path)
}
