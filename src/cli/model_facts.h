// What the tools say about a model.
#ifndef TROUPE_CLI_MODEL_FACTS_H
#define TROUPE_CLI_MODEL_FACTS_H

#include "cli/findings.h"

#include <troupe/unstable/authoring.h>
#include <troupe/unstable/model.h>

/// Goes on from the "kind" of `troupe info`: in members of a JSON object, or in lines.
void print_model_facts(FILE *to, bool json, const tr_model_info *model);

/// Prints three numbers as a JSON array.
void print_position(FILE *to, tr_vec3 at);

/// Adds the first thing that is wrong with a model, a mesh or a material, or with its textures. `use` is where a
/// scene names it, or NULL.
void check_3d_asset(findings *findings, tr_assets *assets, const tr_type *type, tr_name path, const tr_asset_use *use);

#endif
