package io.changewire.cli.export.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.changewire.internal.bytes.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses pages with Zstandard. The Parquet library's own compressors need Hadoop. */
final class ZstdPages implements BytesInputCompressor {
    /** It is about as quick as Snappy, and makes plain values smaller than Snappy makes a dictionary's. */
    private static final int LEVEL = 1;

    private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(LEVEL);
    private final ByteSink plain = new ByteSink(0);
    private final ByteSink packed = new ByteSink(0);

    /** The result is valid until the next call. */
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        plain.resize(0);
        page.writeAllTo(new OutputStream() {
            @Override
            public void write(int b) {
                plain.put(new byte[] {(byte) b});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                plain.put(bytes, offset, length);
            }
        });
        byte[] target = packed.reserve(Math.toIntExact(Zstd.compressBound(plain.size())));
        return BytesInput.from(
                target, 0, zstd.compressByteArray(target, 0, target.length, plain.array(), 0, plain.size()));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.ZSTD;
    }

    @Override
    public void release() {
        zstd.close();
    }
}
