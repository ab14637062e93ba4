// What the engine's files share.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "quickjs.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define EXPORT(name) __attribute__((export_name(name)))

/** The most fields in a record or a row, and the most parameters of a function. */
enum { MAX_FIELDS = 32 };

/** Traps unless the condition holds. The SDK checks what an author gives, so only its own faults end here. */
static inline void require(bool condition) {
    if (!condition) __builtin_trap();
}

static inline JSValue checked(JSValue value) {
    require(!JS_IsException(value));
    return value;
}

// internals.c

/** An object with the prototype and fields of `sample`. It takes over `values`, one for each field. */
JSValue new_like(JSContext *context, JSValueConst sample, JSValue *values);
/** The numbers of a `Float64Array`, or null for any other value. */
const double *numbers_of(JSValueConst array, uint32_t *count);
/** A `Float64Array` that holds a copy of the bytes. */
JSValue new_numbers(JSContext *context, const uint8_t *bytes, uint32_t length);
/** `array[index]` if the array is dense and has it, and otherwise undefined. */
JSValue fast_item(JSValueConst array, JSValueConst index);
/** `a === b`. */
bool is_same(JSContext *context, JSValueConst a, JSValueConst b);
/** As src/guest/engine.ts describes `hasOnlyFields`. */
JSValue has_only_fields(JSContext *context, JSValueConst self, int count, JSValueConst *arguments);
/** Makes the heap ready for its snapshot. */
void seal_heap(JSRuntime *runtime);

// values.c

typedef struct Type Type;

uint32_t read_u32(JSContext *context, JSValueConst object, const char *name);
uint32_t length_of(JSContext *context, JSValueConst array);
/** Adds a field named by `description.name` to a sample for `new_like`, and returns that name. */
JSAtom add_field(JSContext *context, JSValueConst sample, JSValueConst description);
const Type *read_type(JSContext *context, JSValueConst description);
/** The function that calls the host, from a description of it by build/wit.mjs. */
JSValue new_import(JSContext *context, JSValueConst description);
/** Lays out an export's result. It stays in place until the next one. */
void *lower_result(JSContext *context, const Type *type, JSValueConst value);

// rows.c

JSValue new_row_reader(JSContext *context, JSValueConst self, int count, JSValueConst *arguments);
JSValue new_object_maker(JSContext *context, JSValueConst self, int count, JSValueConst *arguments);
