// All of troupe-core: the object model, with no window and no dependency beyond libc and threads.
#ifndef TROUPE_CORE_H
#define TROUPE_CORE_H

#include <troupe/clock.h>
#include <troupe/component.h>
#include <troupe/cue.h>
#include <troupe/debug.h>
#include <troupe/declare.h>
#include <troupe/desync.h>
#include <troupe/easing.h>
#include <troupe/error.h>
#include <troupe/event.h>
#include <troupe/format.h>
#include <troupe/frame.h>
#include <troupe/history.h>
#include <troupe/input.h>
#include <troupe/json.h>
#include <troupe/list.h>
#include <troupe/log.h>
#include <troupe/math.h>
#include <troupe/memory.h>
#include <troupe/migration.h>
#include <troupe/name.h>
#include <troupe/object.h>
#include <troupe/prefab.h>
#include <troupe/profile.h>
#include <troupe/query.h>
#include <troupe/random.h>
#include <troupe/recording.h>
#include <troupe/save.h>
#include <troupe/scene.h>
#include <troupe/stage.h>
#include <troupe/system.h>
#include <troupe/transform.h>
#include <troupe/type.h>
#include <troupe/version.h>
#include <troupe/world.h>

#endif
