// Listing the widgets that show in a world.
#include "ui/state.h"
#include "world/obj_key.h"

#define MODULE "ui"

tr_ui_node *tr_ui_node_of(const tr_ui *ui, tr_obj o) {
    uint64_t place;
    return tr_map_get(&ui->tree->places, tr_obj_key(o), &place) ? &ui->tree->nodes.at[place] : NULL;
}

bool tr_ui_in_reach(const tr_ui *ui, const tr_ui_node *node) {
    return node->canvas->takes != TR_TAKES_NOTHING && node->opacity > 0 && node->scale > 0 &&
           (!ui->tree->modal || node >= ui->tree->modal);
}

bool tr_ui_usable(const tr_ui *ui, const tr_ui_node *node) {
    return node && !node->disabled && tr_ui_in_reach(ui, node);
}

// ---- A world's tree ----

static void destroy_tree(void *data) {
    tr_ui_tree *tree = data;
    tr_array_free(&tree->nodes);
    tr_array_free(&tree->previous);
    tr_array_free(&tree->canvases);
    tr_array_free(&tree->themes);
    tr_map_free(&tree->places);
    tr_free(tree);
}

static tr_ui_tree *add_tree(tr_ui *ui, tr_world *w) {
    tr_ui_tree *tree = tr_alloc_zero(sizeof *tree);
    tree->serial = ++ui->trees;
    if (!ui->typesetter) ui->typesetter = tr_typesetter_create();
    tr_world_add_module(w, &(tr_module){.name = MODULE, .data = tree, .destroy = destroy_tree});
    return tree;
}

bool tr_ui_shows(const tr_world *w) {
    tr_each_object (w, canvas, .type = TR_TYPE(tr_canvas)) return true;
    return false;
}

static void list_canvases(tr_ui *ui, tr_world *w) {
    if (ui->tree) ui->tree->canvases.count = 0;
    tr_each_object (w, canvas, .type = TR_TYPE(tr_canvas)) {
        tr_ui_tree *tree = ui->tree = ui->tree ? ui->tree : add_tree(ui, w);
        size_t place = tree->canvases.count;
        while (place > 0 && tr_ui_covers(w, tree->canvases.at[place - 1], canvas)) place--;
        tr_array_insert(&tree->canvases, place, canvas);
    }
}

// ---- Nodes ----

static uint32_t add_theme(tr_ui_tree *tree, tr_theme theme, const tr_theme *above) {
    tr_theme_inherit(&theme, above);
    tr_array_push(&tree->themes, theme);
    return (uint32_t)tree->themes.count - 1;
}

// What a canvas starts from, as if it had a parent.
static tr_ui_node root_for(tr_ui *ui, tr_obj canvas) {
    const tr_world *w = ui->scene.world;
    tr_theme theme = tr_value(tr_theme);
    for (tr_obj o = tr_parent(w, canvas); o.index; o = tr_parent(w, o)) {
        const tr_theme *above = tr_get_enabled(w, o, tr_theme);
        if (above) tr_theme_inherit(&theme, above);
    }
    const tr_theme defaults = tr_theme_default();
    const tr_controlled *controlled = tr_get(w, canvas, tr_controlled);
    return (tr_ui_node){
        .theme = add_theme(ui->tree, theme, &defaults),
        .player = controlled ? controlled->player : 0,
        .canvas = tr_get(w, canvas, tr_canvas),
        .opacity = 1,
    };
}

static void add_node(tr_ui *ui, tr_obj o, const tr_ui_node *above, uint32_t parent) {
    const tr_world *w = ui->scene.world;
    tr_ui_tree *tree = ui->tree;
    const tr_widget *widget = tr_get(w, o, tr_widget);
    const tr_theme *theme = tr_get_enabled(w, o, tr_theme);
    const tr_controlled *controlled = tr_get(w, o, tr_controlled);
    tr_ui_node node = {
        .obj = o,
        .parent = parent,
        .theme = theme ? add_theme(tree, *theme, tr_ui_theme(ui, above)) : above->theme,
        .player = above->player,
        .controls_of = controlled ? controlled->player : above->controls_of,
        .canvas = above->canvas,
        .widget = widget,
        .stack = tr_get_enabled(w, o, tr_stack),
        .scroll = tr_get_enabled(w, o, tr_scroll),
        .panel = tr_get_enabled(w, o, tr_panel),
        .image = tr_get_enabled(w, o, tr_ui_image),
        .label = tr_get_enabled(w, o, tr_label),
        .control = tr_ui_control_of(w, o),
        .opacity = widget->opacity > 0 ? above->opacity * tr_min(widget->opacity, 1) : 0,
    };
    node.disabled = above->disabled || widget->disabled || !tr_ui_can_act(ui, &node);
    uint64_t before;
    if (tr_map_get(&tree->places, tr_obj_key(o), &before)) node.memory = tree->previous.at[before].memory;
    tr_array_push(&tree->nodes, node);
}

static bool is_hidden(const tr_world *w, tr_obj o, tr_obj canvas) {
    const tr_widget *widget = tr_get(w, o, tr_widget);
    return !tr_is_active_self(w, o) || (widget && !tr_enabled(w, o, widget)) ||
           (!tr_same(o, canvas) && tr_has(w, o, tr_canvas));
}

// An object that is no widget only groups: its children belong to the widget above it.
static void add_canvas(tr_ui *ui, tr_obj canvas) {
    const tr_world *w = ui->scene.world;
    tr_ui_nodes *nodes = &ui->tree->nodes;
    if (is_hidden(w, canvas, canvas)) return;
    const tr_ui_node root = root_for(ui, canvas);
    uint32_t open = (uint32_t)nodes->count;
    for (tr_obj o = canvas;;) {
        const bool shows = !is_hidden(w, o, canvas);
        if (shows && tr_has(w, o, tr_widget)) {
            add_node(ui, o, tr_same(o, canvas) ? &root : &nodes->at[open], open);
            open = (uint32_t)nodes->count - 1;
        }
        tr_obj next = shows ? tr_first_child(w, o) : TR_NO_OBJ;
        for (; !next.index; o = tr_parent(w, o)) {
            if (tr_same(nodes->at[open].obj, o)) {
                nodes->at[open].end = (uint32_t)nodes->count;
                open = nodes->at[open].parent;
            }
            if (tr_same(o, canvas)) return;
            next = tr_next_sibling(w, o);
        }
        o = next;
    }
}

bool tr_ui_open(tr_ui *ui, const tr_ui_scene *scene) {
    ui->scene = *scene;
    ui->tree = tr_world_module(scene->world, MODULE);
    list_canvases(ui, scene->world);
    tr_ui_tree *tree = ui->tree;
    if (!tree) return false;

    const tr_ui_nodes spare = tree->previous;
    tree->previous = tree->nodes;
    tree->nodes = spare;
    tree->nodes.count = tree->themes.count = 0;
    for (size_t i = 0; i < tree->canvases.count; i++) add_canvas(ui, tree->canvases.at[i]);

    tree->modal = NULL;
    tr_map_clear(&tree->places);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const tr_ui_node *node = &tree->nodes.at[i];
        tr_map_set(&tree->places, tr_obj_key(node->obj), i);
        if (node->panel && node->panel->modal && node->canvas->takes != TR_TAKES_NOTHING) tree->modal = node;
    }
    tr_ui_lay_out(ui);
    tr_ui_place(ui);
    return tree->nodes.count > 0;
}
