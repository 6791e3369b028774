<?php
// Stands in for Debian's wp-config.php, which reads /etc. DATA is the folder of this run.
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . getenv('DATA') . '/mariadb/socket');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', getenv('URL'));
define('WP_SITEURL', getenv('URL'));
$table_prefix = 'wp_';

// Nothing leaves the machine, nothing runs in the background, and the cached code is never written to.
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISALLOW_FILE_MODS', true);
$hook = fn ($function) => [10 => [['function' => $function, 'accepted_args' => 2]]];
$wp_filter = [
    'pre_http_request' => $hook(fn () => new WP_Error('offline', 'No requests are made.')),
    'pre_option_show_avatars' => $hook(fn () => 0),
    'emoji_svg_url' => $hook(fn () => '/'),
    'emoji_url' => $hook(fn () => '/'),
    // Mail is kept in a file, which counts as stored content.
    'pre_wp_mail' => $hook(fn ($_, $mail) => (bool) file_put_contents(getenv('DATA') . '/mail', "$mail[subject]\n", FILE_APPEND)),
];

defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
