// Keeps freed small blocks at hand. A call frees about what the next one allocates, and the arenas'
// bookkeeping would cost several times as much. quickjs.patch includes this in quickjs.c.
//
// To the arenas a spare block is still in use, so their number is bounded.

enum { MAX_SPARE_BLOCKS = 128 };

typedef struct {
    /** Each block begins with the address of the next. */
    void *first;
    uint32_t count;
} SpareBlocks;

static SpareBlocks spare_blocks[JS_ARENA_BLOCK_SIZE_COUNT];

static ALWAYS_INLINE JSMallocBlockHeader *header_of(void *block) {
    return container_of(block, JSMallocBlockHeader, user_data);
}

/** Null if there is none of this size. */
static ALWAYS_INLINE void *take_spare_block(size_t size) {
    // The sizes up to this one go in steps of 8, and are most of what is allocated.
    if (size - 1 >= 128 - sizeof(JSMallocBlockHeader)) return NULL;
    SpareBlocks *spare = &spare_blocks[(size - 1) / 8];
    void *block = spare->first;
    if (block == NULL) return NULL;
    spare->first = *(void **)block;
    spare->count--;
    return block;
}

static ALWAYS_INLINE bool is_small_block(void *block) {
    return header_of(block)->u.block_idx != JS_ARENA_FREE_NIL && header_of(block)->block_size_idx < 128 / 8 - 1;
}

/** False if the block must go back to its arena. */
static ALWAYS_INLINE bool keep_spare_block(void *block) {
    if (!is_small_block(block)) return false;
    SpareBlocks *spare = &spare_blocks[header_of(block)->block_size_idx];
    if (spare->count == MAX_SPARE_BLOCKS) return false;
    *(void **)block = spare->first;
    spare->first = block;
    spare->count++;
    return true;
}

/** Moves a small block to a larger spare one. Null if it cannot, or need not. */
static ALWAYS_INLINE void *grow_into_spare_block(JSRuntime *runtime, void *block, size_t size) {
    if (!is_small_block(block)) return NULL;
    size_t words = header_of(block)->block_size_idx + 1;
    uint64_t *larger = size > words * 8 ? take_spare_block(size) : NULL;
    if (larger == NULL) return NULL;
    header_of(larger)->gc_obj_type = header_of(block)->gc_obj_type;
    header_of(larger)->mark = header_of(block)->mark;
    header_of(larger)->ref_count = header_of(block)->ref_count;
    memcpy(larger, block, words * 8);
    js_free_rt(runtime, block);
    return larger;
}
