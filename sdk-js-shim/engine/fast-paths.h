// Short cuts for the interpreter's commonest cases. Each does just what the general code would, or nothing.
// Fuel makes every call and every turn of the interpreter's loop dear, so they pay more here than in native code.
// quickjs.patch includes this in quickjs.c.

/** Pushes a variable's value, or else its plain field if the next instruction would read that. */
static ALWAYS_INLINE void push_or_read_field(uint8_t **pc, JSValue **sp, JSValueConst value) {
    if (**pc == OP_get_field && JS_IsObject(value)) {
        JSProperty *field;
        JSShapeProperty *found = find_own_property(&field, JS_VALUE_GET_OBJ(value), get_u32(*pc + 1));
        if (found != NULL && !(found->flags & JS_PROP_TMASK)) {
            value = field->u.value;
            *pc += 5;
        }
    }
    *(*sp)++ = js_dup(value);
}

/** Does the next instruction without a turn of the loop, if it is the commonest: reading a `let` or a `const`. */
static ALWAYS_INLINE void read_local_ahead(uint8_t **pc, JSValue **sp, JSValue *locals) {
    if (**pc != OP_get_loc_check) return;
    JSValue value = locals[get_u16(*pc + 1)];
    if (unlikely(JS_IsUninitialized(value))) return;
    *pc += 3;
    push_or_read_field(pc, sp, value);
}

/** Pushes the result of a test, or takes the branch that would pop it at once. */
static ALWAYS_INLINE void push_or_branch(uint8_t **pc, JSValue **sp, bool result) {
    if (**pc == OP_if_false8) *pc += result ? 2 : 1 + (int8_t)(*pc)[1];
    else if (**pc == OP_if_true8) *pc += result ? 1 + (int8_t)(*pc)[1] : 2;
    else *(*sp)++ = js_bool(result);
}

static ALWAYS_INLINE bool equals_only_itself(JSValueConst value) {
    int tag = JS_VALUE_GET_TAG(value);
    return tag == JS_TAG_OBJECT || tag == JS_TAG_BOOL || tag == JS_TAG_NULL || tag == JS_TAG_UNDEFINED;
}

/** `a === b`, or -1 if a glance does not tell. */
static ALWAYS_INLINE int quickly_equal(JSValueConst a, JSValueConst b) {
    if (JS_VALUE_GET_TAG(a) == JS_TAG_STRING && JS_VALUE_GET_TAG(b) == JS_TAG_STRING) {
        JSString *first = JS_VALUE_GET_STRING(a), *second = JS_VALUE_GET_STRING(b);
        if (first == second) return true;
        bool are_interned = first->atom_type == JS_ATOM_TYPE_STRING && second->atom_type == JS_ATOM_TYPE_STRING;
        return are_interned || first->len != second->len ? false : -1;
    }
    return equals_only_itself(a) || equals_only_itself(b) ? a == b : -1;
}

/** The next item of a `for … of` over a dense array, if the iterator and its `next` are the built-in ones. */
static ALWAYS_INLINE JSValue *next_array_item(JSValueConst iterator, JSValueConst next) {
    if (!JS_IsObject(iterator) || !JS_IsObject(next)) return NULL;
    JSObject *holder = JS_VALUE_GET_OBJ(iterator), *method = JS_VALUE_GET_OBJ(next);
    if (holder->class_id != JS_CLASS_ARRAY_ITERATOR || method->class_id != JS_CLASS_C_FUNCTION) return NULL;
    if (method->u.cfunc.c_function.iterator_next != js_array_iterator_next) return NULL;
    JSArrayIteratorData *state = holder->u.array_iterator_data;
    if (state->kind != JS_ITERATOR_KIND_VALUE || !JS_IsObject(state->obj)) return NULL;
    JSObject *array = JS_VALUE_GET_OBJ(state->obj);
    if (array->class_id != JS_CLASS_ARRAY || !array->fast_array || state->idx >= array->u.array.count) return NULL;
    return &array->u.array.u.values[state->idx++];
}

// QuickJS moves an object to another shape for each field that it gains, and frees a shape that no object has.
// So a literal would build and free its shapes every time. These remember the latest steps, and keep their shapes.

enum { SHAPE_STEP_BITS = 7, MAX_REMEMBERED_FIELDS = 16 };

typedef struct {
    JSShape *from;
    JSShape *to;
    JSAtom name;
} ShapeStep;

static ShapeStep shape_steps[1 << SHAPE_STEP_BITS];

static no_inline JSProperty *add_field_and_remember(JSContext *context, JSObject *object, JSAtom name, ShapeStep *step) {
    JSShape *from = object->shape;
    if (!from->is_hashed || from->prop_count >= MAX_REMEMBERED_FIELDS || find_own_property1(object, name)) return NULL;
    js_dup_shape(from);
    JSProperty *field = add_property(context, object, name, JS_PROP_C_W_E);
    // Memory never runs out gently: the host ends the instance.
    if (field == NULL) abort();
    ShapeStep old = *step;
    *step = (ShapeStep){from, js_dup_shape(object->shape), name};
    // Freeing a shape can free its prototype, but runs no JavaScript.
    js_free_shape_null(context->rt, old.from);
    js_free_shape_null(context->rt, old.to);
    return field;
}

/** Gives a plain object a new field, whose value the caller must set. Null if the general code must do it. */
static ALWAYS_INLINE JSProperty *add_plain_field(JSContext *context, JSValueConst target, JSAtom name) {
    if (!JS_IsObject(target)) return NULL;
    JSObject *object = JS_VALUE_GET_OBJ(target);
    if (object->class_id != JS_CLASS_OBJECT || !object->extensible || object->is_prototype) return NULL;
    JSShape *from = object->shape;
    ShapeStep *step = &shape_steps[((from->hash ^ name) * 0x9e3779b1u) >> (32 - SHAPE_STEP_BITS)];
    if (step->from != from || step->name != name) return add_field_and_remember(context, object, name, step);
    if (step->to->prop_size != from->prop_size) {
        object->prop = js_realloc(context, object->prop, sizeof(JSProperty) * step->to->prop_size);
        if (object->prop == NULL) abort();
    }
    object->shape = js_dup_shape(step->to);
    js_free_shape(context->rt, from);
    return &object->prop[step->to->prop_count - 1];
}

/** As `JS_DefinePropertyValue`, for a field that is writable, enumerable and configurable. */
static int define_field(JSContext *context, JSValueConst target, JSAtom name, JSValue value) {
    JSProperty *field = add_plain_field(context, target, name);
    if (field == NULL) return JS_DefinePropertyValue(context, target, name, value, JS_PROP_C_W_E);
    field->u.value = value;
    return true;
}
