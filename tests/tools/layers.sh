# The layer check passes a lawful tree, and names each kind of violation that is planted in it.
source tests/support/script.sh
check=$root/tools/check-layers.sh
cd "$scratch"

write() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" >"$1"; }

write include/troupe/log.h '#include <stdio.h>'
write include/troupe/core.h '#include "log.h"'
write include/troupe/unstable/file.h '#include <troupe/log.h>'
write src/base/array.h '#include <troupe/log.h>'
write src/world/table.h '#include "base/array.h"'
write src/render/draw.c '#include "world/table.h"' '#include <troupe/core.h>' '#include <SDL3/SDL.h>'
write src/cli/options.h
write src/cli/main.c '#include "cli/options.h"' '#include <troupe/core.h>' '#include <troupe/unstable/file.h>'
write examples/one/game.h
write examples/one/actors/player.c '#include "../game.h"' '#include <troupe/core.h>'
"$check" .

# planted FILE LINE COMPLAINT
planted() {
    write "$1" '// planted' "$2"
    fails_with "$1$3" "$check" .
    rm "$1"
}
planted src/base/bad.c '#include "world/table.h"' ':2: world/table.h: the layer base may not include world'
planted src/base/bad.c '  #  include "../world/table.h" // why' ':2: ../world/table.h: the layer base may not'
planted src/platform/bad.c '#include "world/table.h"' ':2: world/table.h: the layer platform may not include world'
planted src/world/bad.c '#include <troupe/core.h>' ':2: troupe/core.h: the layer world may not include replay'
planted src/spatial/bad.c '#include <SDL3/SDL_gpu.h>' ':2: SDL3/SDL_gpu.h: spatial may not use this outside library'
planted src/app/bad.c '#include "cli/options.h"' ':2: cli/options.h: the layer app may not include src/cli'
planted src/cli/bad.c '#include "base/array.h"' ':2: base/array.h: src/cli may include public headers only'
planted examples/two/bad.c '#include "../one/game.h"' ':2: ../one/game.h: examples/two may include public headers only'
planted bench/bad.cpp '#include "../src/base/array.h"' ':2: ../src/base/array.h: bench may include public headers only'
planted include/troupe/troupe.h '#include "base/array.h"' ':2: base/array.h: a public header may not include a private'
for file in include/troupe/troupe.h examples/two/bad.c; do
    planted $file '#include <troupe/unstable/file.h>' ':2: troupe/unstable/file.h: examples and promised headers may'
done
planted include/troupe/unlisted.h '' ': belongs to no layer'
planted src/unlisted/bad.c '' ': belongs to no layer'
