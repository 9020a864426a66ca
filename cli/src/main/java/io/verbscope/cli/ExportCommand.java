package io.verbscope.cli;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.input.Source;
import io.verbscope.analyzer.output.PcapExport;
import io.verbscope.journal.format.FileErrors;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "export", description = "The captured packets, for Wireshark and tshark.")
final class ExportCommand extends ReadingCommand {
  private enum ExportFormat {
    PCAP
  }

  @SuppressWarnings("UnusedVariable") // Parsing it is what refuses other formats.
  @Option(
      names = "--format",
      required = true,
      paramLabel = "pcap",
      description = "The file's format.")
  private ExportFormat format = ExportFormat.PCAP;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The file to write or replace; - for standard output.")
  private Path file = Path.of("");

  ExportCommand(Console console) {
    super(console);
  }

  @Override
  int run(Inputs inputs) throws InputException, IOException {
    if (file.toString().equals("-")) {
      if (json) {
        throw new InputException("--json and '-o -' cannot both have standard output");
      }
      export(inputs, console.binaryOut());
      return 0;
    }
    long packets;
    try {
      packets = exportToFile(inputs);
    } catch (IOException e) {
      throw new InputException(file + ": cannot be written: " + FileErrors.reasonOf(e));
    }
    if (json) {
      PcapExport.summaryJson(file, packets, console.out());
    } else {
      console.say("wrote " + packets + " packets to " + file);
    }
    return 0;
  }

  private long exportToFile(Inputs inputs) throws InputException, IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      return export(inputs, Files.newOutputStream(file));
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    for (Source source : inputs.sources()) {
      if (source.recording().owns(target)) {
        throw new InputException(file + ": is part of a recording; choose another name");
      }
    }
    // Written aside, so that a failure leaves an earlier file as it was.
    Path draft = Files.createTempFile(requireNonNull(target.getParent()), ".verbscope", ".part");
    try {
      long packets = export(inputs, Files.newOutputStream(draft));
      Files.move(draft, target, StandardCopyOption.REPLACE_EXISTING);
      return packets;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private long export(Inputs inputs, OutputStream destination) throws InputException, IOException {
    try (OutputStream out = new BufferedOutputStream(destination)) {
      return PcapExport.write(inputs, out, console::warn);
    }
  }
}
