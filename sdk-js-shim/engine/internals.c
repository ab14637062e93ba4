// QuickJS, and the few functions that need its private types.

#include "engine.h"

#include "quickjs.c"

/** How much an instance may allocate before its first search for cycles, which writes to every object. */
enum { FIRST_COLLECTION_BYTES = 256 << 10 };

JSValue new_like(JSContext *context, JSValueConst sample, JSValue *values) {
    JSRuntime *runtime = context->rt;
    JSShape *shape = js_dup_shape(JS_VALUE_GET_OBJ(sample)->shape);
    JSProperty *fields = js_malloc_rt(runtime, sizeof(JSProperty) * shape->prop_size);
    JSObject *object = js_malloc_rt(runtime, sizeof(JSObject));
    require(fields != NULL && object != NULL);
    for (int index = 0; index < shape->prop_count; index++) fields[index].u.value = values[index];
    // The sample is an ordinary object that nothing else can reach, so its flags are those of a new one.
    *object = *JS_VALUE_GET_OBJ(sample);
    object->prop = fields;
    JS_REF_COUNT(object) = 1;
    add_gc_object(runtime, &object->header, JS_GC_OBJ_TYPE_JS_OBJECT);
    return JS_MKPTR(JS_TAG_OBJECT, object);
}

const double *numbers_of(JSValueConst array, uint32_t *count) {
    if (!JS_IsObject(array)) return NULL;
    JSObject *object = JS_VALUE_GET_OBJ(array);
    if (object->class_id != JS_CLASS_FLOAT64_ARRAY) return NULL;
    *count = object->u.array.count;
    return object->u.array.u.double_ptr;
}

JSValue new_numbers(JSContext *context, const uint8_t *bytes, uint32_t length) {
    JSValue buffer = checked(JS_NewArrayBufferCopy(context, bytes, length));
    JSValue array = checked(JS_NewObjectClass(context, JS_CLASS_FLOAT64_ARRAY));
    require(typed_array_init(context, array, buffer, 0, length / sizeof(double), false) == 0);
    return array;
}

JSValue fast_item(JSValueConst array, JSValueConst index) {
    if (!JS_IsObject(array) || JS_VALUE_GET_TAG(index) != JS_TAG_INT) return JS_UNDEFINED;
    JSObject *object = JS_VALUE_GET_OBJ(array);
    uint32_t at = JS_VALUE_GET_INT(index);
    bool has_it = object->class_id == JS_CLASS_ARRAY && object->fast_array && at < object->u.array.count;
    return has_it ? js_dup(object->u.array.u.values[at]) : JS_UNDEFINED;
}

bool is_same(JSContext *context, JSValueConst a, JSValueConst b) {
    int equal = quickly_equal(a, b);
    return equal >= 0 ? equal : JS_IsStrictEqual(context, a, b);
}

JSValue has_only_fields(JSContext *context, JSValueConst, int, JSValueConst *arguments) {
    if (!JS_IsObject(arguments[0]) || !JS_IsObject(arguments[1])) return JS_FALSE;
    JSObject *object = JS_VALUE_GET_OBJ(arguments[0]), *known = JS_VALUE_GET_OBJ(arguments[1]);
    JSShape *shape = object->shape;
    if (object->class_id != JS_CLASS_OBJECT) return JS_FALSE;
    if (shape->proto != JS_VALUE_GET_OBJ(context->class_proto[JS_CLASS_OBJECT])) return JS_FALSE;
    for (int index = 0; index < shape->prop_count; index++) {
        if (find_own_property1(known, get_shape_prop(shape)[index].atom) == NULL) return JS_FALSE;
    }
    return JS_TRUE;
}

void seal_heap(JSRuntime *runtime) {
    JS_RunGC(runtime);
    // An instance copies each page that it writes to, so it should not fill the holes all over the heap.
    memset(spare_blocks, 0, sizeof(spare_blocks));
    memset(packs.freed, 0, sizeof(packs.freed));
    renew_pack(&packs.usual, PACK_BYTES);
    packs.is_sealed = true;
    size_t used = runtime->malloc_state.malloc_size;
    JS_SetGCThreshold(runtime, used + used / 2 + FIRST_COLLECTION_BYTES);
}
