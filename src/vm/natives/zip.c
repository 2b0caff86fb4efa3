/* java.util.zip, on zlib. Jars on the class path are read through these too. */
#include "vm/natives/tables.h"
#include "vm/natives/unsafe_guard.h"

#define ZLIB_CONST
#include <zlib.h>

enum { MEMORY_LEVEL = 8 };

/* Bytes that Java passes either as (array, offset, length) or as (address, length): three slots both ways. */
typedef struct {
    uint8_t *data;
    uInt size;
    Ref array;
    size_t offset;
} Region;

/* A direct buffer may be a mapped file, whose bytes have to be asked for.
 */
static Region region_at(const NativeCall *call, int slot, bool is_array) {
    Region region = {arg_pointer(call, slot), (uInt)call->args[slot + 2].i, 0, 0};
    if (!is_array) {
        ignore_failure(
            native_memory_may_access(call->thread, call->args[slot].bits, region.size, ACCESS_READ));
        return region;
    }
    region.array = call->args[slot].ref;
    region.offset = array_offset(1, call->args[slot + 1].i);
    region.data = object_address(call->vm, region.array, region.offset);
    return region;
}

/* The descriptor says which each is: after the stream come the input and the output. Gives the output. */
static Region aim(const NativeCall *call, z_stream *stream) {
    const char *parameters = call->method->descriptor + strlen("(J");
    bool reads_array = *parameters == '[',
         writes_array = parameters[strlen(reads_array ? "[BII" : "JI")] == '[';
    Region input = region_at(call, 3, reads_array), output = region_at(call, 6, writes_array);
    if (output.array) object_will_be_written(call->vm, output.array, output.offset, output.size);
    stream->next_in = input.data;
    stream->avail_in = input.size;
    stream->next_out = output.data;
    stream->avail_out = output.size;
    return output;
}

static uInt input_used(const NativeCall *call, const z_stream *stream) {
    return (uInt)call->args[5].i - stream->avail_in;
}

/* Packs how much was read, how much was written, whether the stream has ended, and one more flag. */
static bool return_progress(NativeCall *call, const z_stream *stream, Region output, int status, bool flag) {
    uint64_t read = input_used(call, stream), written = output.size - stream->avail_out;
    if (output.array) object_written(call->vm, output.array, output.offset, written);
    /* A direct buffer may be a mapped file, which has to hear of the write. */
    if (!output.array && !unsafe_guard(call->thread, 0, call->args[6], written, ACCESS_WRITE)) return false;
    return return_slot(call, (Slot){.bits = read | written << 31 | (uint64_t)(status == Z_STREAM_END) << 62 |
                                            (uint64_t)flag << 63});
}

static bool is_inflater(const NativeCall *call) {
    return g_str_has_suffix(call->method->holder->name, "Inflater");
}

static void inflater_free(gpointer stream) {
    inflateEnd(stream);
    g_free(stream);
}

static void deflater_free(gpointer stream) {
    deflateEnd(stream);
    g_free(stream);
}

static int window_bits(Slot is_raw) {
    return is_raw.i ? -MAX_WBITS : MAX_WBITS;
}

static bool check_status(NativeCall *call, int status) {
    return status == Z_OK || throw_new(call->thread, ILLEGAL_ARGUMENT, NULL);
}

static bool init_inflater(NativeCall *call) {
    z_stream *stream = g_new0(z_stream, 1);
    return_resource(call, stream, inflater_free);
    return check_status(call, inflateInit2(stream, window_bits(call->args[0])));
}

static bool init_deflater(NativeCall *call) {
    z_stream *stream = g_new0(z_stream, 1);
    return_resource(call, stream, deflater_free);
    return check_status(call, deflateInit2(stream, call->args[0].i, Z_DEFLATED, window_bits(call->args[2]),
                                           MEMORY_LEVEL, call->args[1].i));
}

static bool set_dictionary(NativeCall *call) {
    Region dictionary = region_at(call, 2, call->method->descriptor[strlen("(J")] == '[');
    return check_status(call, (is_inflater(call) ? inflateSetDictionary : deflateSetDictionary)(
                                  arg_pointer(call, 0), dictionary.data, dictionary.size));
}

static bool get_adler(NativeCall *call) {
    return return_int(call, (int32_t)((const z_stream *)arg_pointer(call, 0))->adler);
}

static bool reset(NativeCall *call) {
    (is_inflater(call) ? inflateReset : deflateReset)(arg_pointer(call, 0));
    return true;
}

static bool inflate_some(NativeCall *call) {
    z_stream *stream = arg_pointer(call, 1);
    Region output = aim(call, stream);
    int status = inflate(stream, Z_SYNC_FLUSH);
    if (!return_progress(call, stream, output, status, status == Z_NEED_DICT)) return false;
    scheduler_charge_work(call->thread, WORK_INFLATE, output.size - stream->avail_out);
    if (status != Z_DATA_ERROR) return true;
    /* With an exception there is no result, so Java looks for the counts here. */
    field_set(call->vm, call->args[0].ref, "inputConsumed", slot_int((int32_t)input_used(call, stream)));
    field_set(call->vm, call->args[0].ref, "outputConsumed",
              slot_int((int32_t)(output.size - stream->avail_out)));
    return throw_new(call->thread, "java/util/zip/DataFormatException", stream->msg ? "%s" : NULL,
                     stream->msg);
}

/* New parameters come packed: a bit that says there are some, two for the strategy, and the level. */
static bool deflate_some(NativeCall *call) {
    z_stream *stream = arg_pointer(call, 1);
    Region output = aim(call, stream);
    int32_t flush = call->args[9].i, parameters = call->args[10].i;
    int status =
        parameters & 1 ? deflateParams(stream, parameters >> 3, parameters >> 1 & 3) : deflate(stream, flush);
    scheduler_charge_work(call->thread, WORK_DEFLATE, input_used(call, stream));
    return return_progress(call, stream, output, status, parameters & 1 && status == Z_BUF_ERROR);
}

const Native zlib_natives[] = {
    {"inflateBytesBytes(J[BII[BII)J", inflate_some},
    {"inflateBytesBuffer(J[BIIJI)J", inflate_some},
    {"inflateBufferBytes(JJI[BII)J", inflate_some},
    {"inflateBufferBuffer(JJIJI)J", inflate_some},
    {"init(Z)J", init_inflater},
    {"setDictionary(J[BII)V", set_dictionary},
    {"setDictionaryBuffer(JJI)V", set_dictionary},
    {"getAdler(J)I", get_adler},
    {"reset(J)V", reset},
    {"end(J)V", native_release_resource},
    {"deflateBytesBytes(J[BII[BIIII)J", deflate_some},
    {"deflateBytesBuffer(J[BIIJIII)J", deflate_some},
    {"deflateBufferBytes(JJI[BIIII)J", deflate_some},
    {"deflateBufferBuffer(JJIJIII)J", deflate_some},
    {"init(IIZ)J", init_deflater},
    {0},
};

static bool return_checksum(NativeCall *call, const uint8_t *data, int32_t size) {
    scheduler_charge_work(call->thread, WORK_SCAN, (uint64_t)size);
    bool is_crc = g_str_has_suffix(call->method->holder->name, "CRC32");
    return return_int(call, (int32_t)(is_crc ? crc32 : adler32)((uint32_t)call->args[0].i, data, (uInt)size));
}

static bool sum_byte(NativeCall *call) {
    return return_checksum(call, &(uint8_t){(uint8_t)call->args[1].i}, 1);
}

static bool sum_array(NativeCall *call) {
    return return_checksum(call, region_at(call, 1, true).data, call->args[3].i);
}

static bool sum_buffer(NativeCall *call) {
    Slot start = {.bits = call->args[1].bits + call->args[3].u};
    return unsafe_guard(call->thread, 0, start, call->args[4].u, ACCESS_READ) &&
           return_checksum(call, (const uint8_t *)arg_pointer(call, 1) + call->args[3].i, call->args[4].i);
}

const Native checksum_natives[] = {
    {"update(II)I", sum_byte},
    {"updateBytes(I[BII)I", sum_array},
    {"updateByteBuffer(IJII)I", sum_buffer},
    {0},
};
