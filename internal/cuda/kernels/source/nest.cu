// Packs the slots of a nested column's leaves into values, as package nested lays them out.
//
// The parts of the type are measured from the leaves up, and then written from the root down, so that each byte is
// written once. A thread takes one slot of one part: a long list is shared by as many threads as it has elements.
#include "levels.cuh"

HOST_CONSTANT enum Shape : u64 { FIXED_VALUE, STRING_VALUE, STRUCT_VALUE, LIST_VALUE };

constexpr u32 PLACE_BYTES = 4, NULL_ITEM = 1u << 31;
constexpr u64 NOWHERE = ~0ull;

// A nested value, or a field or an element within one.
struct NestedPart {
  Shape shape;
  u64 slots;
  flag64 nullable;
  // These are of its guide. If every slot is NULL there is none, and the definitions are null.
  const u8* definitions;
  const u32* entries;  // null if each entry is a slot
  u64 defined;
  LeafRuns runs;

  const void* values;  // for each entry
  u64 value_width, item_width;
  flag64 is_signed;

  const NestedPart* items;
  u64 item_count;
  const u32 *starts, *parents;
  u64 length;  // of an array, or 0

  // These add up to the bytes of the slots before one. They are null if nothing needs that sum.
  u64 *block_bytes, *slot_bytes;
  u64* places;  // where each slot of a struct or a list is written, or NOWHERE
};
HOST_STRUCT(NestedPart, 160);

struct NestArgs {
  const NestedPart *part, *parent;  // the root has no parent
  u64 index;  // among its parent's items
  u64 largest;  // the most bytes of a value
  u8* bytes;
  // The root's values, and a bitmap of those that are not NULL.
  i128* views;
  u8* validity;
  DecodeStatus* status;
};
HOST_STRUCT(NestArgs, 64);

INLINE u32 entry_of(const NestedPart& part, u32 slot) { return part.entries ? part.entries[slot] : slot; }

INLINE bool has_value(const NestedPart& part, u32 slot) { return part.definitions && part.definitions[entry_of(part, slot)] >= part.defined; }

INLINE Str string_of(const NestedPart& part, u32 slot) { return static_cast<const Str*>(part.values)[entry_of(part, slot)]; }

INLINE u64 bytes_before(const NestedPart& part, u32 slot) { return part.slot_bytes ? part.block_bytes[slot / BLOCK] + part.slot_bytes[slot] : 0; }

INLINE void report_slot(const NestArgs& args, const NestedPart& part, u32 slot, Damage damage) {
  report_entry(args.status, part.runs, entry_of(part, slot), damage);
}

// A struct or a list must have been measured.
INLINE u64 size_of(const NestedPart& part, u32 slot) {
  if (!has_value(part, slot)) return 0;
  if (part.shape == FIXED_VALUE) return part.item_width;
  if (part.shape == STRING_VALUE) return string_of(part, slot).size();
  return bytes_before(part, slot + 1) - bytes_before(part, slot);
}

INLINE u64 size_from_items(const NestedPart& part, u32 slot) {
  if (part.shape == STRUCT_VALUE) {
    u64 size = part.item_count ? PLACE_BYTES * (part.item_count + 1) : 0;
    for (u32 i = 0; i < part.item_count; i++) size += size_of(part.items[i], slot);
    return size;
  }
  const NestedPart& element = part.items[0];
  const u64 first = part.starts[slot], end = part.starts[slot + 1], count = end - first;
  if (element.shape == FIXED_VALUE) return count * element.item_width + (count + 7) / 8;
  return count ? PLACE_BYTES * (count + 1) + bytes_before(element, end) - bytes_before(element, first) : 0;
}

// Has a thread for each slot, and one more. Its blocks' totals are then summed.
extern "C" __global__ void __launch_bounds__(BLOCK) measure(const NestArgs args) {
  if (has_failed(args.status)) return;
  const NestedPart& part = *args.part;
  const u32 slot = grid_thread();
  u64 size = 0;
  if (slot < part.slots && has_value(part, slot)) {
    size = part.shape == STRING_VALUE ? size_of(part, slot) : size_from_items(part, slot);
    if (!args.parent && size > args.largest) report_slot(args, part, slot, HUGE_VALUE);
  }
  const ScannedAs<u64> sizes = scan_block_as(size);
  if (slot <= part.slots) part.slot_bytes[slot] = sizes.before;
  if (threadIdx.x == 0) part.block_bytes[blockIdx.x] = sizes.total;
}

// Nothing in a nested value is aligned.
INLINE void store_bytes(u8* to, u64 word, u32 count) {
  for (u32 i = 0; i < count; i++) to[i] = u8(word >> 8 * i);
}

INLINE u32 load_place(const u8* from) { return (from[0] | from[1] << 8 | from[2] << 16 | u32(from[3]) << 24) & ~NULL_ITEM; }

// Has a bit for each of up to eight slots that has a value.
INLINE u8 validity_byte(const NestedPart& part, u32 first, u32 end) {
  u32 bits = 0;
  for (u32 k = 0; k < 8 && first + k < end; k++) bits |= u32(has_value(part, first + k)) << k;
  return bits;
}

// Writes all that a list holds of an element but its value, and returns the place of that.
INLINE u64 enter_list(const NestArgs& args, u32 slot, bool filled) {
  const NestedPart &part = *args.part, &list = *args.parent;
  const u32 owner = list.parents[slot];
  const u64 start = list.places[owner];
  if (start == NOWHERE) return NOWHERE;
  if (!filled && !part.nullable) report_slot(args, list, owner, FORBIDDEN_NULL);
  const u32 first = list.starts[owner], end = list.starts[owner + 1], index = slot - first;
  u8* const value = args.bytes + start;
  if (part.shape == FIXED_VALUE) {
    const u32 width = part.item_width;
    if (index % 8 == 0) value[(end - first) * width + index / 8] = validity_byte(part, slot, end);
    for (u32 i = 0; i < width && !filled; i++) value[index * width + i] = 0;
    return start + index * width;
  }
  const u32 places = PLACE_BYTES * (end - first + 1);
  const u64 earlier = bytes_before(part, first);
  if (index == 0) store_bytes(value, places, PLACE_BYTES);
  store_bytes(value + PLACE_BYTES * (index + 1), (places + bytes_before(part, slot + 1) - earlier) | (filled ? 0 : NULL_ITEM), PLACE_BYTES);
  return start + places + bytes_before(part, slot) - earlier;
}

// Returns NOWHERE for a slot below a NULL.
INLINE u64 find_place(const NestArgs& args, u32 slot, bool filled) {
  if (!args.parent) {
    if (!filled && !args.part->nullable) report_slot(args, *args.part, slot, FORBIDDEN_NULL);
    return bytes_before(*args.part, slot);
  }
  if (args.parent->shape == LIST_VALUE) return enter_list(args, slot, filled);
  const u64 start = args.parent->places[slot];
  return start == NOWHERE ? NOWHERE : start + load_place(args.bytes + start + PLACE_BYTES * args.index);
}

INLINE Damage write_fixed(const NestedPart& part, u32 slot, u8* to) {
  i128 value = get_value(part.values, part.value_width, entry_of(part, slot));
  if (part.value_width == 4) value = i32(value);
  const u32 width = part.item_width;
  store_bytes(to, u64(value), lesser(width, 8u));
  if (width > 8) store_bytes(to + 8, u64(value >> 64), 8);
  const bool fits = !part.is_signed || width > 2 || value == (width == 1 ? i8(value) : i16(value));
  return fits ? INTACT : OUT_OF_RANGE;
}

INLINE Damage write_places(const NestedPart& part, u32 slot, u8* to) {
  Damage damage = INTACT;
  u32 end = PLACE_BYTES * (part.item_count + 1);
  if (part.item_count) store_bytes(to, end, PLACE_BYTES);
  for (u32 i = 0; i < part.item_count; i++) {
    const NestedPart& field = part.items[i];
    const bool filled = has_value(field, slot);
    if (!filled && !field.nullable) damage = FORBIDDEN_NULL;
    end += size_of(field, slot);
    store_bytes(to + PLACE_BYTES * (i + 1), end | (filled ? 0 : NULL_ITEM), PLACE_BYTES);
  }
  return damage;
}

// The whole warp calls this, and shares each long string.
INLINE void write_strings(const Str& text, u8* to) {
  constexpr u32 LONGEST_ALONE = 64;
  const bool is_long = text.size() > LONGEST_ALONE;
  for (u32 i = 0; i < text.size() && !is_long; i += 8) store_bytes(to + i, text.word(i), lesser(text.size() - i, 8u));
  for (u32 lanes = __ballot_sync(ALL_LANES, is_long); lanes; lanes &= lanes - 1) {
    const u32 lane = __ffs(lanes) - 1, size = __shfl_sync(ALL_LANES, text.size(), lane);
    const u8* const source = reinterpret_cast<const u8*>(__shfl_sync(ALL_LANES, text.tail, lane));
    u8* const target = reinterpret_cast<u8*>(__shfl_sync(ALL_LANES, reinterpret_cast<u64>(to), lane));
    for (u32 i = threadIdx.x % WARP; i < size; i += WARP) target[i] = source[i];
  }
}

// Has a thread for each slot. The part's parent has been written.
extern "C" __global__ void __launch_bounds__(BLOCK) write_slots(const NestArgs args) {
  const NestedPart& part = *args.part;
  const u32 slot = grid_thread();
  u64 place = NOWHERE;
  if (slot < part.slots) {
    const bool filled = has_value(part, slot);
    place = find_place(args, slot, filled);
    if (!filled) place = NOWHERE;
    if (part.places) part.places[slot] = place;
  }
  u8* const to = place == NOWHERE ? nullptr : args.bytes + place;
  if (part.shape == STRING_VALUE) return write_strings(to ? string_of(part, slot) : Str{}, to);
  if (!to) return;
  Damage damage = INTACT;
  if (part.shape == FIXED_VALUE) damage = write_fixed(part, slot, to);
  else if (part.shape == STRUCT_VALUE) damage = write_places(part, slot, to);
  else if (part.length && part.starts[slot + 1] - part.starts[slot] != part.length) damage = WRONG_LENGTH;
  if (damage) report_slot(args, part, slot, damage);
}

// Has a thread for each of the root's slots, once all parts have been written.
extern "C" __global__ void __launch_bounds__(BLOCK) make_views(const NestArgs args) {
  const NestedPart& root = *args.part;
  const u32 slot = grid_thread();
  if (slot >= root.slots) return;
  args.views[slot] = string_at(args.bytes + bytes_before(root, slot), size_of(root, slot));
  if (slot % 8 == 0) args.validity[slot / 8] = validity_byte(root, slot, root.slots);
}
