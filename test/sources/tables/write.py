# Writes the tables beside it with pyarrow, so that the readers are tested against Arrow's own writer.
# Row n holds the made-up tune `pitchesOf(n)` of ../support.ts, in quarter notes.
import os
import struct

import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(os.path.dirname(os.path.abspath(__file__)))


def degrees(n):
    return [(i * i + n * (i + 1) + n // 7 * (i % 3)) % 7 for i in range(12)]


def midi(n):
    pitches = [[60, 62, 64, 65, 67, 69, 71][d] for d in degrees(n)]
    track = b"".join(bytes([0, 0x90, p, 80, 96, 0x80, p, 0]) for p in pitches) + b"\0\xff\x2f\0"
    return b"MThd" + struct.pack(">IHHH", 6, 0, 1, 96) + b"MTrk" + struct.pack(">I", len(track)) + track


def abc(n):
    return "X:1\nL:1/4\nK:C\n" + "".join("CDEFGAB"[d] for d in degrees(n)) + "|]\n"


few = range(1, 7)
flat = pa.table({
    "md5": [f"{n:032x}" for n in few],
    "payload": [midi(n) for n in few],
    "title": [f"Tune {n}" for n in few],
    "artist": pa.array(["Made Up"] * 6).dictionary_encode(),
    "year": [1900 + n for n in few],
})
for codec in ["snappy", "gzip", "brotli", "zstd", "lz4"]:
    pq.write_table(flat, f"{codec}.parquet", compression=codec, row_group_size=4, store_schema=False, write_statistics=False)
for codec in ["lz4", "zstd"]:
    with pa.ipc.new_file(f"{codec}.feather", flat.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as file:
        file.write_table(flat, max_chunksize=4)

many = range(1, 131)
nested = pa.table({
    "ids": [list(range(20)) for n in many],
    "audio": [None if n == 3 else {"bytes": midi(n), "path": f"Made Up/Tune {n}.mid"} for n in many],
})
pq.write_table(nested, "nested.parquet", compression="zstd", row_group_size=110, data_page_size=1024,
               write_batch_size=16, dictionary_pagesize_limit=2048, data_page_version="2.0", write_statistics=False)
with pa.ipc.new_stream("nested.arrow", nested.schema) as stream:
    stream.write_table(nested.slice(0, 6), max_chunksize=4)

pq.write_table(pa.table({
    "messages": [[{"role": "user", "content": "A reel, please."}, {"role": "model", "content": abc(n)}] for n in few],
}), "chat.parquet", store_schema=False, write_statistics=False)
pq.write_table(pa.table({"input_ids": [list(range(n, n + 40)) for n in few]}), "tokens.parquet", store_schema=False)
