package io.verbscope.agent.boot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads the agent and its libraries from a folder inside the agent's jar, where no other loader
 * looks. It sees the JDK, and nothing of the application.
 */
final class AgentClassLoader extends ClassLoader {
  private static final String FOLDER = "META-INF/verbscope/";
  private static final String BRIDGE = "java.verbscope.";

  static {
    registerAsParallelCapable();
  }

  private final JarFile jar;
  private final ProtectionDomain domain;

  AgentClassLoader(CodeSource source) throws IOException, URISyntaxException {
    super("verbscope", ClassLoader.getPlatformClassLoader());
    jar = new JarFile(new File(source.getLocation().toURI()), false);
    domain = new ProtectionDomain(source, null);
  }

  // Ours come first: the parent would find an application's copy if that is on the module path.
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream in = classFile(name)) {
        if (in == null) {
          return getParent().loadClass(name);
        }
        byte[] bytes = in.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length, domain);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    try {
      InputStream own = open(name);
      return own == null ? getParent().getResourceAsStream(name) : own;
    } catch (IOException unreadable) {
      return null;
    }
  }

  @Override
  protected @Nullable URL findResource(String name) {
    if (jar.getJarEntry(FOLDER + name) == null) {
      return null;
    }
    try {
      return URI.create("jar:" + domain.getCodeSource().getLocation() + "!/" + FOLDER + name)
          .toURL();
    } catch (MalformedURLException | IllegalArgumentException unnameable) {
      return null;
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    URL found = findResource(name);
    return Collections.enumeration(found == null ? List.of() : List.of(found));
  }

  private @Nullable InputStream classFile(String name) throws IOException {
    return name.startsWith(BRIDGE) ? null : open(name.replace('.', '/') + ".class");
  }

  private @Nullable InputStream open(String name) throws IOException {
    JarEntry entry = jar.getJarEntry(FOLDER + name);
    return entry == null ? null : jar.getInputStream(entry);
  }
}
