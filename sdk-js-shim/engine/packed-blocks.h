// Lays the first small blocks side by side, whatever their sizes. quickjs.patch includes this in quickjs.c.
//
// An instance copies each page of the snapshot that it writes to, and even reading an object writes its count
// of references. Arenas sort blocks by size, and so spread what is used together over many pages.

enum {
    /** In place of a block's index in its arena. */
    PACKED_BLOCK = JS_ARENA_FREE_NIL - 1,
    PACK_BYTES = 32 << 10,
    COLD_PACK_BYTES = 192 << 10,
};

typedef struct {
    uint8_t *next;
    size_t left;
} Pack;

static struct {
    Pack usual;
    Pack cold;
    /** An instance gets one pack and then arenas, since a packed block can never change its size. */
    bool is_sealed;
    void *freed[JS_ARENA_BLOCK_SIZE_COUNT];
} packs;

static void renew_pack(Pack *pack, size_t size) {
    *pack = (Pack){malloc(size), size};
    if (pack->next == NULL) abort();
}

static void *cut_block(Pack *pack, size_t size, int size_index) {
    JSMallocBlockHeader *header = (JSMallocBlockHeader *)pack->next;
    *pack = (Pack){pack->next + size, pack->left - size};
    header->u.block_idx = PACKED_BLOCK;
    header->block_size_idx = size_index;
    return header->user_data;
}

/** Null once the packs are used up. */
static void *take_packed_block(int size_index) {
    void *block = packs.freed[size_index];
    if (block != NULL) {
        packs.freed[size_index] = *(void **)block;
        return block;
    }
    size_t size = arena_block_sizes[size_index];
    if (packs.usual.left < size) {
        if (packs.is_sealed) return NULL;
        renew_pack(&packs.usual, PACK_BYTES);
    }
    return cut_block(&packs.usual, size, size_index);
}

static void free_packed_block(JSMallocBlockHeader *header) {
    *(void **)header->user_data = packs.freed[header->block_size_idx];
    packs.freed[header->block_size_idx] = header->user_data;
}

/**
 * Zeros for a function's source text or line numbers. Few instances read those, so they lie apart, on pages
 * that need never be mapped. The block is never resized, and passes for one of the least size when it is freed.
 */
static void *new_cold_block(JSContext *context, size_t size) {
    if (packs.is_sealed || size > COLD_PACK_BYTES / 8) return js_mallocz(context, size);
    size_t whole = sizeof(JSMallocBlockHeader) + (size + 7) / 8 * 8;
    if (packs.cold.left < whole) renew_pack(&packs.cold, COLD_PACK_BYTES);
    void *block = cut_block(&packs.cold, whole, 0);
    context->rt->malloc_state.malloc_count++;
    context->rt->malloc_state.malloc_size += whole + MALLOC_OVERHEAD;
    return memset(block, 0, size);
}
