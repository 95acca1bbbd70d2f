// Just enough of ELF to follow a file's libraries and to move it to another machine. No edit changes a size.
#define _GNU_SOURCE // NOLINT: for memmem
#include "cli/binary.h"

#include "cli/disk.h"

#include <troupe/unstable/file.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// NULL unless all of the items lie in the file.
static void *part(const binary *b, uint64_t offset, uint64_t count, size_t item_size) {
    const bool aligned = item_size == 1 || offset % sizeof(uint64_t) == 0;
    return aligned && offset <= b->size && count <= (b->size - offset) / item_size ? b->bytes + offset : NULL;
}

static uint64_t value_of(const binary *b, int64_t tag) {
    for (size_t i = 0; i < b->entry_count; i++)
        if (b->entries[i].d_tag == tag) return b->entries[i].d_un.d_val;
    return 0;
}

static bool find_parts(binary *b) {
    const Elf64_Ehdr *head = part(b, 0, 1, sizeof *head);
    if (!head || memcmp(head->e_ident, ELFMAG, SELFMAG) != 0 || head->e_ident[EI_CLASS] != ELFCLASS64) return false;
    const Elf64_Shdr *sections = part(b, head->e_shoff, head->e_shnum, sizeof *sections);
    for (size_t i = 0; sections && i < head->e_shnum; i++) b->has_symbols |= sections[i].sh_type == SHT_SYMTAB;

    const Elf64_Phdr *segments = part(b, head->e_phoff, head->e_phnum, sizeof *segments);
    if (!segments) return false;
    for (const Elf64_Phdr *s = segments; s < segments + head->e_phnum; s++) {
        const size_t room = s->p_filesz / sizeof *b->entries;
        if (s->p_type != PT_DYNAMIC || !(b->entries = part(b, s->p_offset, room, sizeof *b->entries))) continue;
        while (b->entry_count < room && b->entries[b->entry_count].d_tag != DT_NULL) b->entry_count++;
        break;
    }
    const uint64_t address = value_of(b, DT_STRTAB);
    b->strings_size = value_of(b, DT_STRSZ);
    for (const Elf64_Phdr *s = segments; s < segments + head->e_phnum; s++) {
        if (s->p_type != PT_LOAD || !part(b, s->p_offset, s->p_filesz, 1)) continue;
        if (s->p_offset + s->p_filesz > b->loaded_size) b->loaded_size = s->p_offset + s->p_filesz;
        if (address - s->p_vaddr < s->p_filesz)
            b->strings = part(b, s->p_offset + address - s->p_vaddr, b->strings_size, 1);
    }
    return b->strings && b->strings_size > 0;
}

bool binary_open(binary *b, const char *path, tr_error *error) {
    *b = (binary){0};
    if (!(b->bytes = tr_file_load(path, ANY_SIZE, &b->size, error))) return false;
    return find_parts(b) || tr_error_set(error, path, 0, 0, "this is no 64-bit Linux program or shared library");
}

void binary_close(binary *b) {
    tr_bytes_free(b->bytes);
}

// The zero after the file's bytes ends any text.
static char *text_of(const binary *b, const Elf64_Dyn *entry) {
    return entry->d_un.d_val < b->strings_size ? b->strings + entry->d_un.d_val : b->bytes + b->size;
}

const char *binary_needed(const binary *b, size_t index) {
    for (size_t i = 0; i < b->entry_count; i++)
        if (b->entries[i].d_tag == DT_NEEDED && index-- == 0) return text_of(b, &b->entries[i]);
    return NULL;
}

static bool is_search_path(const Elf64_Dyn *entry) {
    return entry->d_tag == DT_RPATH || entry->d_tag == DT_RUNPATH;
}

const char *binary_search_path(const binary *b) {
    for (size_t i = 0; i < b->entry_count; i++)
        if (is_search_path(&b->entries[i])) return text_of(b, &b->entries[i]);
    return "";
}

void binary_set_search_path(binary *b, const char *folders) {
    for (size_t i = b->entry_count; i-- > 0;) {
        Elf64_Dyn *entry = &b->entries[i];
        if (!is_search_path(entry)) continue;
        char *old = text_of(b, entry);
        if (strlen(old) < strlen(folders)) {
            memmove(entry, entry + 1, (--b->entry_count - i) * sizeof *entry);
            b->entries[b->entry_count] = (Elf64_Dyn){.d_tag = DT_NULL};
            continue;
        }
        // The last name stays, since a linker may have let a symbol's name share it.
        memset(old, 0, (size_t)(tr_path_basename(old) - old));
        memcpy(old, folders, strlen(folders) + 1);
    }
}

int binary_glibc(const binary *b) {
    static const char mark[] = "GLIBC_2.";
    long newest = 0;
    for (const char *text = b->strings; text < b->strings + b->strings_size; text += strlen(text) + 1) {
        const long version = starts_with(text, mark) ? strtol(text + strlen(mark), NULL, 10) : 0;
        if (version > newest && version < INT_MAX) newest = version;
    }
    return (int)newest;
}

void forget_folder(char *bytes, size_t size, const char *folder) {
    enum { UNMISTAKABLE = 16 }; // a shorter folder, such as /src, may be the tail of another
    static const char usr[] = {'/', 'u', 's', 'r'};
    const size_t length = strlen(folder);
    if (length < sizeof usr) return;
    const char *const end = bytes + size;
    for (char *at = bytes; (at = memmem(at, (size_t)(end - at), folder, length)); at += length) {
        const char *rest = at + length;
        if (rest < end && *rest && *rest != '/') continue;
        if (length < UNMISTAKABLE && at > bytes && isgraph((unsigned char)at[-1])) continue;
        memset(at, '/', length);
        const bool at_root = end - rest > 5 && (memcmp(rest, "/etc/", 5) == 0 || memcmp(rest, "/var/", 5) == 0);
        if (!at_root) memcpy(at + length - sizeof usr, usr, sizeof usr);
    }
}
