// The engine's exports. The build calls `compile` and `prepare`, and keeps the memory that they leave.
// An instance begins with a copy of that memory, and ccl calls `start` and then `handle`.

#include "engine.h"

static JSContext *context;
static JSValue start_function, handler;
static const Type *result_type;

/** What `compile` or `prepare` gives the build: bytecode, or a message if it returned false. */
static struct {
    const void *start;
    size_t length;
} output;

/** The clock of the C library. The SDK gives JavaScript the game's. */
double __rquickjs_host_now_us(void) {
    return 0;
}

EXPORT("realloc") void *engine_realloc(void *old, size_t, size_t, size_t size) {
    void *block = realloc(old, size);
    require(block != NULL);
    return block;
}

EXPORT("output") void *engine_output(void) {
    return &output;
}

static void new_context(void) {
    JSRuntime *runtime = JS_NewRuntime();
    // Deep recursion must end in a trap, which no `catch` can stop.
    JS_SetMaxStackSize(runtime, 0);
    context = JS_NewContext(runtime);
    require(context != NULL);
}

static bool fail(JSValue thrown) {
    output.start = JS_ToCStringLen(context, &output.length, thrown);
    return false;
}

/** `source` ends with a zero byte, which `length` does not count. */
EXPORT("compile") bool engine_compile(const char *source, size_t length) {
    new_context();
    JSValue module = JS_Eval(context, source, length, "user.js", JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    if (JS_IsException(module)) return fail(JS_GetException(context));
    output.start = JS_WriteObject(context, &output.length, module, JS_WRITE_OBJ_BYTECODE);
    return output.start != NULL || fail(JS_GetException(context));
}

static JSValue get(JSValueConst object, const char *name) {
    return checked(JS_GetPropertyStr(context, object, name));
}

/** The object that src/guest/engine.ts reads. */
static JSValue new_natives(JSValueConst world) {
    JSValue descriptions = get(world, "imports"), imports = JS_NewObject(context);
    for (uint32_t index = 0; index < length_of(context, descriptions); index++) {
        JSValue description = checked(JS_GetPropertyUint32(context, descriptions, index));
        JS_SetProperty(context, imports, add_field(context, imports, description), new_import(context, description));
        JS_FreeValue(context, description);
    }
    JS_FreeValue(context, descriptions);
    JSValue natives = JS_NewObject(context);
    JS_SetPropertyStr(context, natives, "imports", imports);
    JS_SetPropertyStr(context, natives, "rowReader", JS_NewCFunction(context, new_row_reader, "", 3));
    JS_SetPropertyStr(context, natives, "objectMaker", JS_NewCFunction(context, new_object_maker, "", 2));
    JS_SetPropertyStr(context, natives, "hasOnlyFields", JS_NewCFunction(context, has_only_fields, "", 2));
    return natives;
}

/** Runs the bundle's top level. `json` describes the world, and ends as `source` does. */
EXPORT("prepare") bool engine_prepare(const uint8_t *bytecode, size_t length, const char *json, size_t json_length) {
    new_context();
    JSValue world = checked(JS_ParseJSON(context, json, json_length, "world"));
    JSValue global = JS_GetGlobalObject(context), result = get(world, "result");
    JS_SetPropertyStr(context, global, "CCL_ENGINE", new_natives(world));
    result_type = read_type(context, result);
    JS_FreeValue(context, result);
    JS_FreeValue(context, world);
    JS_FreeValue(context, global);

    JSValue module = JS_ReadObject(context, bytecode, length, JS_READ_OBJ_BYTECODE);
    if (JS_IsException(module) || JS_ResolveModule(context, module) < 0) return fail(JS_GetException(context));
    JSValue promise = JS_EvalFunction(context, JS_DupValue(context, module));
    if (JS_IsException(promise)) return fail(JS_GetException(context));
    if (JS_PromiseState(context, promise) != JS_PROMISE_FULFILLED) return fail(JS_PromiseResult(context, promise));
    JSValue exports = checked(JS_GetModuleNamespace(context, JS_VALUE_GET_PTR(module)));
    start_function = get(exports, "start");
    handler = get(exports, "handle");
    seal_heap(JS_GetRuntime(context));
    return true;
}

static JSValue take_string(char *text, size_t length) {
    JSValue string = checked(JS_NewStringLen(context, text, length));
    free(text);
    return string;
}

/** Takes over the arguments. The SDK reports every exception itself, so one that arrives here is a trap. */
static JSValue call(JSValueConst function, JSValue first, JSValue second) {
    JSValue result = checked(JS_Call(context, function, JS_UNDEFINED, 2, (JSValue[]){first, second}));
    JS_FreeValue(context, first);
    JS_FreeValue(context, second);
    return result;
}

EXPORT("start") void engine_start(char *inputs, size_t length) {
    JS_FreeValue(context, call(start_function, take_string(inputs, length), JS_UNDEFINED));
}

EXPORT("start-with-text") void engine_start_with_text(char *inputs, size_t length, char *text, size_t text_length) {
    JS_FreeValue(context, call(start_function, take_string(inputs, length), take_string(text, text_length)));
}

EXPORT("handle-with-flag") void *engine_handle_with_flag(uint8_t *frame, size_t length, int flag) {
    JSValue numbers = new_numbers(context, frame, length);
    free(frame);
    JSValue result = call(handler, numbers, JS_NewBool(context, flag));
    void *lowered = lower_result(context, result_type, result);
    JS_FreeValue(context, result);
    return lowered;
}

EXPORT("handle") void *engine_handle(uint8_t *frame, size_t length) {
    return engine_handle_with_flag(frame, length, false);
}
