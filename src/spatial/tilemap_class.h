// What the class and the properties of a map, a layer or an object make of it: components, and a prefab.
#ifndef TROUPE_SPATIAL_TILEMAP_CLASS_H
#define TROUPE_SPATIAL_TILEMAP_CLASS_H

#include "base/map.h"

#include <troupe/prefab.h>
#include <troupe/tilemap.h>

/// A map, a layer or an object.
typedef struct tr_classed {
    const char *class_name;
    tr_properties properties;
    tr_obj obj;                  // none until it is spawned
    const tr_tiled_object *data; // NULL unless it is an object
} tr_classed;

typedef struct tr_class_reader {
    tr_world *w;
    const tr_tiled_map *map;
    float pixels_per_unit;
    const tr_classed *things;
    tr_map ids;      // from an object's id in Tiled to its index in `things`
    tr_error *error; // never NULL
} tr_class_reader;

/// Finds the prefab that an object is an instance of, or none, and reads it.
bool tr_class_prefab(const tr_class_reader *r, const tr_classed *thing, tr_prefab *prefab);

/// Checks all that tr_class_apply would do, and changes nothing.
bool tr_class_check(const tr_class_reader *r, const tr_classed *thing);

/// Gives the thing's object its components, and sets the fields of those that it has already.
void tr_class_apply(const tr_class_reader *r, const tr_classed *thing);

/// The path from the game's folder that a file property means, or a string that is written in the same place.
tr_name tr_property_path(const tr_world *w, const tr_property *property);

/// Sets the `field` of `value`, a struct of `type`, from a property. With `real` false it only checks, and lists and
/// strings stay empty. The error has the property's place.
bool tr_property_read(const tr_class_reader *r, const tr_type *type, const char *field, const tr_property *property,
                      bool real, void *value);

#endif
