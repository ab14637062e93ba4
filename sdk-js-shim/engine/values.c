// Moves values between JavaScript and the component model's layout in memory.
// build/wit.mjs works out each layout, so the engine knows no WIT.

#include <string.h>

#include "engine.h"

/** In the order of `KINDS` in build/wit.mjs. */
typedef enum { BOOL, U32, F64, STRING, LIST, OPTION, RECORD } Kind;

typedef struct {
    JSAtom name;
    uint32_t offset;
    const Type *type;
} Field;

struct Type {
    Kind kind;
    uint32_t size;
    /** Of a list or an option. */
    const Type *item;
    /** Where an option's item is. */
    uint32_t offset;
    JSValue sample;
    uint32_t field_count;
    Field fields[];
};

/** A string or a list. */
typedef struct {
    uint8_t *start;
    uint32_t length;
} Slice;

typedef struct {
    /** A slot of the engine's table, which the module's component fills. */
    void (*call)(void *parameters, void *result);
    const Type *parameters;
    /** Null if there is no result. */
    const Type *result;
} Import;

uint32_t read_u32(JSContext *context, JSValueConst object, const char *name) {
    uint32_t number;
    require(JS_ToUint32(context, &number, checked(JS_GetPropertyStr(context, object, name))) == 0);
    return number;
}

uint32_t length_of(JSContext *context, JSValueConst array) {
    int64_t length;
    require(JS_GetLength(context, array, &length) == 0);
    return length;
}

JSAtom add_field(JSContext *context, JSValueConst sample, JSValueConst description) {
    JSValue text = checked(JS_GetPropertyStr(context, description, "name"));
    JSAtom name = JS_ValueToAtom(context, text);
    JS_FreeValue(context, text);
    require(JS_GetOwnProperty(context, NULL, sample, name) == 0);
    require(JS_DefinePropertyValue(context, sample, name, JS_NULL, JS_PROP_C_W_E) > 0);
    return name;
}

static const Type *read_type_at(JSContext *context, JSValueConst description, const char *name) {
    JSValue inner = checked(JS_GetPropertyStr(context, description, name));
    const Type *type = JS_IsObject(inner) ? read_type(context, inner) : NULL;
    JS_FreeValue(context, inner);
    return type;
}

const Type *read_type(JSContext *context, JSValueConst description) {
    JSValue fields = checked(JS_GetPropertyStr(context, description, "fields"));
    uint32_t field_count = JS_IsObject(fields) ? length_of(context, fields) : 0;
    require(field_count <= MAX_FIELDS);
    Type *type = calloc(1, sizeof(Type) + field_count * sizeof(Field));
    type->kind = read_u32(context, description, "kind");
    type->size = read_u32(context, description, "size");
    type->item = read_type_at(context, description, "item");
    type->offset = read_u32(context, description, "offset");
    type->sample = type->kind == RECORD ? checked(JS_NewObject(context)) : JS_NULL;
    type->field_count = field_count;
    for (uint32_t index = 0; index < field_count; index++) {
        JSValue field = checked(JS_GetPropertyUint32(context, fields, index));
        type->fields[index] = (Field){
            .name = add_field(context, type->sample, field),
            .offset = read_u32(context, field, "offset"),
            .type = read_type_at(context, field, "type"),
        };
        JS_FreeValue(context, field);
    }
    JS_FreeValue(context, fields);
    return type;
}

// What is on its way to the host lies in a scratch space. Whatever does not fit goes on the heap.

typedef struct Overflow {
    struct Overflow *older;
    _Alignas(8) uint8_t bytes[];
} Overflow;

typedef struct {
    uint32_t used;
    Overflow *newest;
} ScratchMark;

static _Alignas(8) uint8_t scratch[1024];
static ScratchMark scratch_end;

static uint8_t *reserve(uint64_t size) {
    size = (size + 7) & ~7ull;
    if (size <= sizeof(scratch) - scratch_end.used) {
        scratch_end.used += size;
        return scratch + scratch_end.used - size;
    }
    require(size < INT32_MAX);
    Overflow *overflow = malloc(sizeof(Overflow) + size);
    require(overflow != NULL);
    overflow->older = scratch_end.newest;
    scratch_end.newest = overflow;
    return overflow->bytes;
}

static void release_to(ScratchMark mark) {
    while (scratch_end.newest != mark.newest) {
        Overflow *overflow = scratch_end.newest;
        scratch_end.newest = overflow->older;
        free(overflow);
    }
    scratch_end.used = mark.used;
}

static void lower(JSContext *context, const Type *type, JSValueConst value, uint8_t *to) {
    switch (type->kind) {
    case BOOL:
        require(JS_IsBool(value));
        *to = JS_VALUE_GET_BOOL(value);
        break;
    case U32:
        require(JS_IsNumber(value) && JS_ToUint32(context, (uint32_t *)to, value) == 0);
        break;
    case F64:
        require(JS_IsNumber(value) && JS_ToFloat64(context, (double *)to, value) == 0);
        break;
    case STRING: {
        require(JS_IsString(value));
        size_t length;
        const char *text = JS_ToCStringLen(context, &length, value);
        require(text != NULL);
        *(Slice *)to = (Slice){memcpy(reserve(length), text, length), length};
        JS_FreeCString(context, text);
        break;
    }
    case LIST: {
        require(JS_IsObject(value));
        uint32_t length = length_of(context, value);
        uint8_t *items = reserve((uint64_t)length * type->item->size);
        for (uint32_t index = 0; index < length; index++) {
            JSValue item = checked(JS_GetPropertyUint32(context, value, index));
            lower(context, type->item, item, items + index * type->item->size);
            JS_FreeValue(context, item);
        }
        *(Slice *)to = (Slice){items, length};
        break;
    }
    case OPTION:
        *to = !JS_IsNull(value) && !JS_IsUndefined(value);
        if (*to) lower(context, type->item, value, to + type->offset);
        break;
    case RECORD:
        require(JS_IsObject(value));
        for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
            JSValue inner = checked(JS_GetProperty(context, value, field->name));
            lower(context, field->type, inner, to + field->offset);
            JS_FreeValue(context, inner);
        }
        break;
    }
}

/** Frees the strings and lists that it reads, which the host allocated through `realloc`. */
static JSValue lift(JSContext *context, const Type *type, const uint8_t *from) {
    switch (type->kind) {
    case BOOL:
        return JS_NewBool(context, *from);
    case U32:
        return JS_NewUint32(context, *(const uint32_t *)from);
    case F64:
        return JS_NewNumber(context, *(const double *)from);
    case STRING: {
        Slice slice = *(const Slice *)from;
        JSValue text = checked(JS_NewStringLen(context, (const char *)slice.start, slice.length));
        free(slice.start);
        return text;
    }
    case LIST: {
        Slice slice = *(const Slice *)from;
        JSValue *items = malloc(slice.length * sizeof(JSValue));
        for (uint32_t index = 0; index < slice.length; index++)
            items[index] = lift(context, type->item, slice.start + index * type->item->size);
        JSValue array = checked(JS_NewArrayFrom(context, slice.length, items));
        free(items);
        free(slice.start);
        return array;
    }
    case OPTION:
        return *from ? lift(context, type->item, from + type->offset) : JS_NULL;
    case RECORD: {
        JSValue values[MAX_FIELDS];
        for (uint32_t index = 0; index < type->field_count; index++)
            values[index] = lift(context, type->fields[index].type, from + type->fields[index].offset);
        return checked(new_like(context, type->sample, values));
    }
    }
    __builtin_trap();
}

static JSValue call_import(JSContext *context, JSValueConst, int, JSValueConst *arguments, int, void *opaque) {
    const Import *import = opaque;
    ScratchMark mark = scratch_end;
    uint8_t *parameters = reserve(import->parameters->size);
    for (uint32_t index = 0; index < import->parameters->field_count; index++) {
        const Field *field = &import->parameters->fields[index];
        lower(context, field->type, arguments[index], parameters + field->offset);
    }
    uint8_t *result = import->result ? reserve(import->result->size) : NULL;
    import->call(parameters, result);
    JSValue returned = import->result ? lift(context, import->result, result) : JS_UNDEFINED;
    release_to(mark);
    return returned;
}

JSValue new_import(JSContext *context, JSValueConst description) {
    Import *import = malloc(sizeof(Import));
    import->call = (void (*)(void *, void *))read_u32(context, description, "slot");
    import->parameters = read_type_at(context, description, "parameters");
    import->result = read_type_at(context, description, "result");
    // QuickJS pads the arguments to this length.
    return checked(JS_NewCClosure(context, call_import, "", NULL, import->parameters->field_count, 0, import));
}

void *lower_result(JSContext *context, const Type *type, JSValueConst value) {
    release_to((ScratchMark){0});
    uint8_t *result = reserve(type->size);
    lower(context, type, value, result);
    return result;
}
