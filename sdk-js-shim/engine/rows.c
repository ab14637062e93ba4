// Builds objects in one step, where JavaScript would add one field at a time. src/guest/engine.ts
// describes these functions. What they are given stays alive for good, since the SDK makes them only once.

#include <math.h>

#include "engine.h"

/** In the order of `Read` in src/guest/engine.ts. */
typedef enum { NUMBER, OPTIONAL, FLAG, NAME } Read;

typedef struct {
    uint32_t at;
    Read read;
    JSValue names;
    JSValue fetch;
} Cell;

typedef struct {
    JSValue sample;
    uint32_t cell_count;
    Cell cells[];
} Row;

/** Most lists of rows fit on the stack. */
enum { USUAL_ROWS = 64 };

static Row *read_row_type(JSContext *context, JSValueConst prototype, JSValueConst cells) {
    uint32_t cell_count = length_of(context, cells);
    require(cell_count <= MAX_FIELDS);
    Row *row = calloc(1, sizeof(Row) + cell_count * sizeof(Cell));
    row->sample = checked(JS_NewObjectProto(context, prototype));
    row->cell_count = cell_count;
    for (uint32_t index = 0; index < cell_count; index++) {
        JSValue cell = checked(JS_GetPropertyUint32(context, cells, index));
        add_field(context, row->sample, cell);
        row->cells[index] = (Cell){
            .at = read_u32(context, cell, "at"),
            .read = read_u32(context, cell, "read"),
            .names = checked(JS_GetPropertyStr(context, cell, "names")),
            .fetch = checked(JS_GetPropertyStr(context, cell, "fetch")),
        };
        JS_FreeValue(context, cell);
    }
    return row;
}

/** Whole numbers become integers, on which the interpreter is faster. */
static inline JSValue new_number(JSContext *context, double number) {
    bool fits = number >= INT32_MIN && number <= INT32_MAX;
    if (fits && (int32_t)number == number && (number != 0 || !signbit(number))) return JS_NewInt32(context, number);
    return JS_NewFloat64(context, number);
}

/** Undefined for a name that has not been fetched. */
static ALWAYS_INLINE JSValue read_cell(JSContext *context, const Cell *cell, double number) {
    if (cell->read == FLAG) return JS_NewBool(context, number != 0);
    if (cell->read == OPTIONAL && number < 0) return JS_NULL;
    JSValue value = new_number(context, number);
    return cell->read == NAME ? fast_item(cell->names, value) : value;
}

static JSValue fetch_name(JSContext *context, const Cell *cell, double number) {
    JSValue value = new_number(context, number);
    return JS_Call(context, cell->fetch, JS_UNDEFINED, 1, &value);
}

static JSValue exception_after_freeing(JSContext *context, JSValue *values, uint32_t count) {
    while (count > 0) JS_FreeValue(context, values[--count]);
    return JS_EXCEPTION;
}

static JSValue read_row(JSContext *context, const Row *row, const double *numbers) {
    JSValue values[MAX_FIELDS];
    for (uint32_t index = 0; index < row->cell_count; index++) {
        const Cell *cell = &row->cells[index];
        values[index] = read_cell(context, cell, numbers[cell->at]);
        if (!JS_IsUndefined(values[index])) continue;
        values[index] = fetch_name(context, cell, numbers[cell->at]);
        if (JS_IsException(values[index])) return exception_after_freeing(context, values, index);
    }
    return new_like(context, row->sample, values);
}

/** Like `read_row`, but undefined unless the cell reads as `wanted`. */
static JSValue read_row_if(JSContext *context, const Row *row, const double *numbers, const Cell *cell, JSValueConst wanted) {
    JSValue value = read_cell(context, cell, numbers[cell->at]);
    if (JS_IsUndefined(value)) value = fetch_name(context, cell, numbers[cell->at]);
    if (JS_IsException(value)) return value;
    bool is_wanted = is_same(context, value, wanted);
    JS_FreeValue(context, value);
    return is_wanted ? read_row(context, row, numbers) : JS_UNDEFINED;
}

static JSValue read_rows(JSContext *context, JSValueConst, int given, JSValueConst *arguments, int width, void *opaque) {
    const Row *row = opaque;
    uint32_t at, count = 1, tested = 0, length;
    if (JS_ToUint32(context, &at, arguments[1]) < 0) return JS_EXCEPTION;
    if (given > 2 && JS_ToUint32(context, &count, arguments[2]) < 0) return JS_EXCEPTION;
    if (given > 4 && JS_ToUint32(context, &tested, arguments[3]) < 0) return JS_EXCEPTION;
    const double *numbers = numbers_of(arguments[0], &length);
    require(numbers != NULL && at + (uint64_t)count * width <= length && tested < row->cell_count);
    numbers += at;
    if (given <= 2) return read_row(context, row, numbers);

    JSValue usual[USUAL_ROWS];
    JSValue *rows = count <= USUAL_ROWS ? usual : calloc(count, sizeof(JSValue));
    require(rows != NULL);
    JSValue last = JS_UNDEFINED;
    uint32_t kept = 0;
    for (; count > 0; count--, numbers += width) {
        last = given > 4 ? read_row_if(context, row, numbers, &row->cells[tested], arguments[4])
                         : read_row(context, row, numbers);
        if (JS_IsException(last)) break;
        if (!JS_IsUndefined(last)) rows[kept++] = last;
    }
    JSValue list = JS_IsException(last) ? exception_after_freeing(context, rows, kept) : JS_NewArrayFrom(context, kept, rows);
    if (rows != usual) free(rows);
    return list;
}

JSValue new_row_reader(JSContext *context, JSValueConst, int, JSValueConst *arguments) {
    uint32_t width;
    require(JS_ToUint32(context, &width, arguments[1]) == 0);
    Row *row = read_row_type(context, arguments[0], arguments[2]);
    for (uint32_t index = 0; index < row->cell_count; index++) require(row->cells[index].at < width);
    return JS_NewCClosure(context, read_rows, "", NULL, 2, width, row);
}

static JSValue make_object(JSContext *context, JSValueConst, int, JSValueConst *arguments, int, void *opaque) {
    const Row *row = opaque;
    JSValue values[MAX_FIELDS];
    for (uint32_t index = 0; index < row->cell_count; index++) values[index] = JS_DupValue(context, arguments[index]);
    return new_like(context, row->sample, values);
}

JSValue new_object_maker(JSContext *context, JSValueConst, int, JSValueConst *arguments) {
    Row *row = read_row_type(context, arguments[0], arguments[1]);
    return JS_NewCClosure(context, make_object, "", NULL, row->cell_count, 0, row);
}
