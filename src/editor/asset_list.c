// The asset panel: the game's files, to search, open and drag from.
#include "panels.h"

#include "words.h"

#include <troupe/unstable/file.h>

#include <dirent.h>
#include <sys/stat.h>
#include <time.h>

enum { MOST_FILES = 50000, MOST_DEPTH = 16 };

// The folder is read again every so many seconds, or for at most a share of the time.
static const double SCAN_EVERY = 1, SCANNING_SHARE = 0.01;

typedef struct row {
    size_t file;
    bool is_folder; // that the file is the first of
} row;

typedef struct asset_list {
    TR_ARRAY(asset_file) files;
    double next_scan;
    TR_ARRAY(row) rows;
    bool is_stale;
    TR_ARRAY(tr_name) closed; // folders
    char query[128];
} asset_list;

static void forget_files(asset_list *list) {
    while (list->files.count > 0) free(list->files.at[--list->files.count].path);
}

void assets_free(asset_list *assets) {
    if (!assets) return;
    forget_files(assets);
    tr_array_free(&assets->files);
    tr_array_free(&assets->rows);
    tr_array_free(&assets->closed);
    free(assets);
}

// ---- The files ----

// `inside` is "" or ends with a slash. Hidden files and the folders of builds are left out.
static void scan(asset_list *list, const char *game, const char *inside, int depth) {
    char *whole = words_format("%s/%s", game, inside);
    DIR *folder = opendir(whole);
    free(whole);
    const int descriptor = folder ? dirfd(folder) : -1;
    for (const struct dirent *entry;
         descriptor >= 0 && list->files.count < MOST_FILES && (entry = readdir(folder)) != NULL;) {
        struct stat status;
        if (entry->d_name[0] == '.' || fstatat(descriptor, entry->d_name, &status, 0) != 0) continue;
        char *path = words_format("%s%s%s", inside, entry->d_name, S_ISDIR(status.st_mode) ? "/" : "");
        if (S_ISREG(status.st_mode)) {
            tr_array_push(&list->files, (asset_file){path, asset_kind_of(game, path)});
            continue;
        }
        if (S_ISDIR(status.st_mode) && depth < MOST_DEPTH && strcmp(path, "build/") != 0)
            scan(list, game, path, depth + 1);
        free(path);
    }
    if (folder) closedir(folder);
}

static size_t folder_length(const char *path) {
    return (size_t)(tr_path_basename(path) - path);
}

static int compare_folders(const char *a, const char *b) {
    const size_t a_length = folder_length(a), b_length = folder_length(b);
    const int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

static int compare_files(const void *left, const void *right) {
    const char *a = ((const asset_file *)left)->path, *b = ((const asset_file *)right)->path;
    const int order = compare_folders(a, b);
    return order ? order : strcmp(a, b);
}

const asset_file *assets_files(editor *ed, size_t *count) {
    if (!ed->assets) ed->assets = editor_alloc(sizeof *ed->assets);
    asset_list *list = ed->assets;
    if (gui_time() >= list->next_scan) {
        const clock_t start = clock();
        forget_files(list);
        scan(list, document_folder(ed->document), "", 0);
        if (list->files.count > 1) qsort(list->files.at, list->files.count, sizeof *list->files.at, compare_files);
        list->next_scan = gui_time() + SCAN_EVERY + (double)(clock() - start) / CLOCKS_PER_SEC / SCANNING_SHARE;
        list->is_stale = true;
    }
    *count = list->files.count;
    return list->files.at;
}

// ---- The rows ----

// A prefab is a scene like any other.
static bool matches(const asset_file *file, const char *query) {
    return words_match(file->path, query) || words_match(asset_kind_name(file->kind), query) ||
           (file->kind == ASSET_SCENE && words_match("prefab", query));
}

static label folder_of(const char *path) {
    label name = label_of(path);
    const size_t length = folder_length(name.text);
    name.text[length ? length - 1 : 0] = '\0';
    return name;
}

// Or their count.
static size_t place_among_closed(const asset_list *list, const char *path) {
    const tr_name name = tr_intern(folder_of(path).text);
    size_t place = 0;
    while (place < list->closed.count && !tr_name_same(list->closed.at[place], name)) place++;
    return place;
}

static void list_rows(asset_list *list) {
    list->rows.count = 0;
    const char *last = "";
    bool is_open = true;
    for (size_t i = 0; i < list->files.count; i++) {
        const asset_file *file = &list->files.at[i];
        if (file->kind == ASSET_OTHER || !matches(file, list->query)) continue;
        if (compare_folders(last, file->path) != 0) {
            tr_array_push(&list->rows, (row){i, true});
            is_open = list->query[0] || place_among_closed(list, file->path) == list->closed.count;
        }
        last = file->path;
        if (is_open) tr_array_push(&list->rows, (row){i, false});
    }
    list->is_stale = false;
}

static void show_folder(asset_list *list, const char *path) {
    const size_t place = place_among_closed(list, path);
    const label name = folder_of(path);
    gui_push_text_color(gui_color(GUI_DIM));
    gui_next_open(list->query[0] || place == list->closed.count);
    gui_node(name.text, 0);
    gui_pop_text_color();
    if (!gui_item_toggled()) return;
    if (place == list->closed.count)
        tr_array_push(&list->closed, tr_intern(name.text));
    else
        list->closed.at[place] = list->closed.at[--list->closed.count];
    list->is_stale = true;
}

static void show_badge(const asset_file *file, tr_rect area) {
    static const gui_tone TONES[ASSET_KINDS] = {[ASSET_SCENE] = GUI_PREFAB,     [ASSET_MODEL] = GUI_GOOD,
                                                [ASSET_MAP] = GUI_GOOD,         [ASSET_SHEET] = GUI_ACCENT,
                                                [ASSET_MATERIAL] = GUI_WARNING, [ASSET_SHADER] = GUI_WARNING,
                                                [ASSET_SOUND] = GUI_AXIS_X};
    const float em = gui_em(), y = area.y + area.height / 2;
    if (file->kind == ASSET_TEXTURE)
        gui_draw_texture((tr_rect){area.x + 0.2f * em, y - em / 2, em, em}, file->path);
    else
        gui_draw_circle(tr_v2(area.x + 0.7f * em, y), 0.2f * em, gui_color(TONES[file->kind]), 0);
    const char *kind = asset_kind_name(file->kind);
    const float width = gui_text_size(kind).x + gui_spacing();
    if (gui_text_size(tr_path_basename(file->path)).x + width + 2.5f * em < area.width)
        panel_draw_text((tr_rect){area.x + area.width - width, area.y, width, area.height}, GUI_DIM, kind);
}

static void show_file(editor *ed, const asset_file *file) {
    const label name = label_of(tr_path_basename(file->path));
    const bool opens = file->kind == ASSET_SCENE || file->kind == ASSET_MAP || file->kind == ASSET_MODEL;
    const float indent = folder_length(file->path) ? 0.9f * gui_em() : 0;
    if (indent > 0) gui_indent(indent);
    gui_node(name.text, GUI_NODE_LEAF);
    show_badge(file, gui_item_rect());
    if (opens && gui_item_hovered() && gui_mouse_double_clicked(GUI_LEFT)) editor_open(ed, file->path);
    gui_drag_source(EDITOR_DRAG_ASSET, file->path, strlen(file->path) + 1, name.text);
    if (gui_begin_item_menu("file")) {
        if (gui_menu_item("Open", NULL, false, opens)) editor_open(ed, file->path);
        if (gui_menu_item("Add to the scene", NULL, false, edit_is_allowed(ed->document, NULL)))
            panel_add_asset(ed, file->path, panel_home(ed), TR_NO_OBJ);
        if (gui_menu_item("Copy the path", NULL, false, true)) gui_set_clipboard(file->path);
        gui_end_popup();
    }
    if (indent > 0) gui_indent(-indent);
}

void assets_panel(editor *ed) {
    size_t count;
    const asset_file *files = assets_files(ed, &count);
    asset_list *list = ed->assets;
    gui_next_width(-1);
    list->is_stale |= gui_input("##search", "Name or kind", list->query, sizeof list->query, 0);
    if (list->is_stale) list_rows(list);
    if (count == MOST_FILES) gui_text_in(GUI_WARNING, "Only %d files are listed.", MOST_FILES);
    if (list->rows.count == 0)
        gui_paragraph(GUI_DIM, "%s", list->query[0] ? "Nothing matches." : "The game's folder has no assets yet.");
    if (!gui_begin_child("files", tr_v2(0, 0))) return;
    const gui_rows shown = gui_begin_rows(list->rows.count, gui_line_pitch());
    for (size_t i = shown.first; i < shown.end; i++) {
        const row r = list->rows.at[i];
        gui_push_id(r.file);
        if (r.is_folder)
            show_folder(list, files[r.file].path);
        else
            show_file(ed, &files[r.file]);
        gui_pop_id();
    }
    gui_end_rows();
    gui_end_child();
}
