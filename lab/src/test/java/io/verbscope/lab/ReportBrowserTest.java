package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.verbscope.cli.Main;
import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.write.OwnFolder;
import io.verbscope.journal.write.Recorder;
import io.verbscope.journal.write.RecorderSettings;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Reports in headless Chromium. Each test also checks the console and the requests. */
@ResourceLock(Lanes.HOST)
class ReportBrowserTest {
  private static final String MARKUP =
      "</script><!--<img src=x onerror=alert(1)>\"'&amp;{{script}}$1\\";
  private static final Path SAMPLE = Checkout.ROOT.resolve("samples/recordings/format-1");

  @TempDir static Path folder;
  private static ChromeDriver browser;
  private static ReportFile hostile;

  @BeforeAll
  static void start() throws IOException {
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.ALL);
    logs.enable(LogType.PERFORMANCE, Level.ALL);
    ChromeOptions options = new ChromeOptions().setBinary("/usr/bin/chromium");
    // Its sandbox does not start as root. The browser itself is kept off the network too.
    options.addArguments(
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--window-size=1366,900",
        "--host-resolver-rules=MAP * ~NOTFOUND");
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    // With both paths given, Selenium downloads nothing.
    ChromeDriverService driver =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(new File("/usr/bin/chromedriver"))
            .build();
    browser = new ChromeDriver(driver, options);
    Path job =
        new BuiltJob(MARKUP + "\n" + (char) 0x202e, 2, 800, 1).writeTo(folder.resolve("job"));
    hostile = ReportFile.of(folder.resolve("hostile.html"), job);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
  }

  @AfterEach
  void thePageLoggedNothingAndAskedOnlyForItself() throws IOException {
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    List<String> requests = new ArrayList<>();
    for (LogEntry entry : browser.manage().logs().get(LogType.PERFORMANCE)) {
      JsonNode message = new ObjectMapper().readTree(entry.getMessage()).get("message");
      boolean isOfReport = message.at("/params/documentURL").asText().startsWith("file:");
      if (isOfReport && message.get("method").asText().equals("Network.requestWillBeSent")) {
        requests.add(message.at("/params/request/url").asText());
      }
    }
    assertThat(requests).isNotEmpty().allMatch(url -> url.matches("file:.*\\.html|data:,"));
  }

  @Test
  void hostileNamesStayText() {
    open(hostile);
    String name = MARKUP + "\\u000a\\u202e";

    assertThat(textOf(".witness")).contains("thread worker" + name, "Server" + name);
    assertThat(textOf(".stack")).contains("evict" + MARKUP);
    assertThat(textOf(".map")).contains("host1" + name);
    assertThat(textOf(".ladder")).contains("dev" + name, "worker" + name);
    assertThat(textOf("#host td")).isEqualTo("dev" + name);
    assertThat(browser.findElements(By.tagName("img"))).isEmpty();
    assertThat(browser.findElements(By.tagName("script"))).hasSize(3);
    assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
  }

  @Test
  void thePolicyRefusesToFetch() {
    open(hostile);

    Object refused =
        browser.executeAsyncScript(
            """
            document.addEventListener('securitypolicyviolation', event => arguments[0](event.effectiveDirective));
            fetch('data:,').then(() => arguments[0]('nothing'), () => {});
            """);

    assertThat(refused).isEqualTo("connect-src");
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isNotEmpty();
  }

  @Test
  void draggingZoomsEveryPlotAndADoubleClickUndoesIt() {
    open(hostile);
    find("button.primary").click();
    List<String> whole = plots();
    String range = textOf(".range");
    WebElement area = find("#connection .u-over");

    new Actions(browser, Duration.ZERO)
        .clickAndHold(area)
        .moveByOffset(40, 0)
        .moveByOffset(40, 0)
        .release()
        .perform();

    assertThat(textOf(".range")).isNotEqualTo(range);
    assertThat(plots()).hasSize(3).doesNotContainAnyElementsOf(whole);

    new Actions(browser, Duration.ZERO).doubleClick(area).perform();

    assertThat(textOf(".range")).isEqualTo(range);
    assertThat(plots()).isEqualTo(whole);
  }

  @Test
  void theListChoosesAConnection() {
    open(hostile);
    assertThat(textOf("#connection .sign")).contains("status=10");

    find("tr[data-number='2'] button").click();

    assertThat(textOf("#connection h3")).startsWith("Connection 2:");
    assertThat(textOf(".ladder")).contains("more left out here").doesNotContain("status=10");
  }

  @Test
  void oneEndAloneShowsItsPeerAsAnAddress() throws IOException {
    open(ReportFile.of(folder.resolve("end.html"), Checkout.find(SAMPLE, "RegionClient")));

    assertThat(textOf(".finding > summary")).contains("remote-access").doesNotContain("cause");
    assertThat(textOf(".node.unrecorded")).contains("192.0.2.1");
  }

  @Test
  void aCaptureAloneHasItsConnectionAndLadder() {
    Path capture = folder.resolve("alone.pcap");
    String[] export = {"export", SAMPLE.toString(), "--format", "pcap", "-o", capture.toString()};
    assertThat(Main.run(export, OutputStream.nullOutputStream(), OutputStream.nullOutputStream()))
        .isZero();

    open(ReportFile.of(folder.resolve("capture.html"), capture));

    assertThat(browser.findElements(By.className("arrow"))).hasSize(14);
    assertThat(textOf(".sign")).contains("NAK (remote access error)");
    assertThat(textOf("nav")).doesNotContain("Resources");
  }

  @Test
  void aRecordingWithoutCallsSaysSo() throws IOException {
    Path empty = folder.resolve("empty");
    OwnFolder own = new OwnFolder(empty, new Manifest("h", 1, "Idle", "25", "0", "", 0), Map.of());
    Recorder recorder =
        new Recorder(
            own, RecorderSettings.DEFAULT, Recorder.Listener.NONE, Throwable::printStackTrace);
    recorder.close();

    open(ReportFile.of(folder.resolve("empty.html"), empty));

    assertThat(textOf("#findings"))
        .contains("Nothing to diagnose in 0 calls", "No RDMA calls were seen");
  }

  private static void open(ReportFile report) {
    browser.get(report.file().toUri().toString());
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static String textOf(String selector) {
    return find(selector).getDomProperty("textContent");
  }

  /** The pixels of each of the connection's plots, once they are drawn. */
  private static List<String> plots() {
    Object images =
        browser.executeAsyncScript(
            """
            const canvases = [...document.querySelectorAll('#connection canvas')];
            requestAnimationFrame(() => arguments[0](canvases.map(canvas => canvas.toDataURL())));
            """);
    return ((List<?>) images).stream().map(image -> Integer.toHexString(image.hashCode())).toList();
  }
}
