// The whole engine, as it is promised. <troupe/core.h> is the part that needs only libc. The headers in
// troupe/unstable, of which the editor and the `troupe` command are made, are left out.
#ifndef TROUPE_TROUPE_H
#define TROUPE_TROUPE_H

#include <troupe/core.h>

#include <troupe/ai.h>
#include <troupe/animation.h>
#include <troupe/app.h>
#include <troupe/assets.h>
#include <troupe/audio.h>
#include <troupe/behavior.h>
#include <troupe/body.h>
#include <troupe/bot.h>
#include <troupe/camera.h>
#include <troupe/config.h>
#include <troupe/controls.h>
#include <troupe/draw.h>
#include <troupe/effect.h>
#include <troupe/game.h>
#include <troupe/index.h>
#include <troupe/language.h>
#include <troupe/light.h>
#include <troupe/material.h>
#include <troupe/mesh.h>
#include <troupe/mesh_renderer.h>
#include <troupe/model.h>
#include <troupe/model_animator.h>
#include <troupe/motion.h>
#include <troupe/nav.h>
#include <troupe/net.h>
#include <troupe/net_session.h>
#include <troupe/observers.h>
#include <troupe/online.h>
#include <troupe/particles.h>
#include <troupe/paths.h>
#include <troupe/physics.h>
#include <troupe/picture.h>
#include <troupe/settings.h>
#include <troupe/shader.h>
#include <troupe/sheet.h>
#include <troupe/sound.h>
#include <troupe/sound_file.h>
#include <troupe/sprite.h>
#include <troupe/statescript.h>
#include <troupe/text.h>
#include <troupe/texture.h>
#include <troupe/tiled.h>
#include <troupe/tilemap.h>
#include <troupe/timer.h>
#include <troupe/token.h>
#include <troupe/tool.h>
#include <troupe/tween.h>
#include <troupe/ui.h>

#endif
