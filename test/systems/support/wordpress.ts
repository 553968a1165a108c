// Debian's WordPress on loopback, with a MariaDB of its own on a socket.
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { workplace } from "./programs.ts";

const INSTALLED = "/usr/share/wordpress";

const configFor = (dir: string, origin: string) => `<?php
define('DB_HOST', 'localhost:${dir}/db.sock');
define('DB_NAME', 'wordpress');
define('DB_USER', 'wordpress');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '${origin}');
define('WP_SITEURL', '${origin}');
// Application passwords need HTTPS anywhere else.
define('WP_ENVIRONMENT_TYPE', 'local');
define('WP_DEFAULT_THEME', 'twentytwentyone');
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('WP_HTTP_BLOCK_EXTERNAL', true);
$table_prefix = 'wp_';
$GLOBALS['wp_filter']['pre_http_request'][10][] = ['accepted_args' => 0, 'function' => fn() => new WP_Error('offline', 'Offline')];
$GLOBALS['wp_filter']['pre_wp_mail'][10][] = ['accepted_args' => 0, 'function' => fn() => true];
require_once ABSPATH . 'wp-settings.php';`;

// WordPress looks for its settings in ABSPATH, which would otherwise be Debian's folder.
const ROUTER = `<?php
define('ABSPATH', __DIR__ . '/site/');
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
if (is_file(ABSPATH . $path) && !str_ends_with($path, '.php')) return false;
if (!is_file(ABSPATH . $path)) $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = $path = '/index.php';
unset($_SERVER['PATH_INFO']);
require ABSPATH . $path;`;

const INSTALL = `<?php
(new mysqli('localhost', 'wordpress', '', '', 0, __DIR__ . '/db.sock'))->query('CREATE DATABASE wordpress');
define('ABSPATH', __DIR__ . '/site/');
define('WP_INSTALLING', true);
function wp_install_defaults() {}
require ABSPATH . 'wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Library news', 'admin', 'admin@example.org', true, '', wp_generate_password());
$wp_rewrite->set_permalink_structure('/%postname%/');
delete_option('rewrite_rules');
foreach (['default_pingback_flag', 'default_ping_status', 'ping_sites', 'show_avatars'] as $name) update_option($name, '');
$users = [];
foreach (['admin' => 'Ada Admin', 'editor' => 'Edith Editor', 'author' => 'Arthur Author'] as $user => $name) {
  $id = username_exists($user) ?: wp_create_user($user, wp_generate_password(), "$user@example.org");
  wp_update_user(['ID' => $id, 'display_name' => $name, 'role' => $user === 'admin' ? 'administrator' : $user]);
  [$secret] = WP_Application_Passwords::create_new_application_password($id, ['name' => 'linkdrift']);
  $users[$user] = ['id' => $id, 'user' => $user, 'secret' => WP_Application_Passwords::chunk_password($secret)];
}
echo json_encode($users);`;

/** A site with no posts. `users` has an `admin`, an `editor` and an `author`, each with an application password as `secret`. */
export async function startWordPress() {
  const place = workplace("wordpress");
  const { dir } = place;
  const site = join(dir, "site");
  for (const folder of [site, join(dir, "db")]) mkdirSync(folder);
  for (const name of readdirSync(INSTALLED))
    if (name !== "wp-config.php") symlinkSync(join(INSTALLED, name), join(site, name));
  writeFileSync(join(dir, "router.php"), ROUTER);
  writeFileSync(join(dir, "install.php"), INSTALL);
  const database = [
    ...["mariadbd", "--no-defaults", `--datadir=${dir}/db`, `--socket=${dir}/db.sock`, `--user=${userInfo().username}`],
    ...["--skip-networking", "--skip-grant-tables", "--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"],
  ];
  const [origin] = await Promise.all([
    place.serve(site, join(dir, "router.php")),
    place.start(database, /ready for connections/),
  ]);
  writeFileSync(join(site, "wp-config.php"), configFor(dir, origin));
  const users = JSON.parse(await place.php(join(dir, "install.php")));

  /** Calls the REST API as the admin, with a POST if there is a body. */
  async function api(route: string, body = undefined, method = body ? "POST" : "GET") {
    const authorization = `Basic ${btoa(`admin:${users.admin.secret}`)}`;
    const response = await fetch(`${origin}/wp-json/wp/v2/${route}`, {
      method,
      headers: { authorization, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`WordPress answered ${response.status}: ${await response.text()}`);
    return response.json();
  }

  return {
    origin,
    users,
    api,
    /** Answers with the new post, which has an `id` and a `link`. */
    publish: (title: string, content: string, { type = "posts", ...fields } = {}) =>
      api(type, { title, content, status: "publish", ...fields }),
    stop: place.stop,
  };
}
