<?php
// Installs WordPress, from its folder, with the users, posts and comments whose numbers the steps name.
define('WP_INSTALLING', true);
define('WP_DEFAULT_THEME', 'twentytwentyone');
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';

wp_install('Sailing club', 'admin', 'admin@club.test', false, '', getenv('PASSWORD'));
wp_set_current_user(1);
update_option('permalink_structure', '');
update_option('default_pingback_flag', 0);
update_user_meta(1, 'edit_post_per_page', 4);
// In the extended view a row's links always show. Otherwise they need :hover, which Firefox gives no extension.
update_user_meta(1, 'wp_user-settings', 'posts_list_mode=excerpt');
// The editor's first-time guide would cover it.
// The block editor would otherwise save that its sidebar is open as it loads, before any step.
$editor = ['welcomeGuide' => false, 'isComplementaryAreaVisible' => true];
update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => $editor, '_modified' => gmdate('c')]);
wp_insert_user(['user_login' => 'ada', 'user_email' => 'ada@club.test', 'user_pass' => wp_generate_password()]);
wp_insert_term('Racing', 'category');

$posts = [14 => ['Old news', 'trash'], 13 => ['Moorings', 'publish'], 12 => ['Knots', 'publish'], 11 => ['Regatta', 'draft'], 10 => ['Tides', 'publish']];
foreach ($posts as $id => [$title, $status]) {
    $content = "<!-- wp:paragraph -->\n<p>All about it.</p>\n<!-- /wp:paragraph -->";
    wp_insert_post(['import_id' => $id, 'post_title' => $title, 'post_status' => $status, 'post_content' => $content]);
}
// Numbers 2 to 5.
foreach ([['Thank you.', 1], ['When is low water?', 0], ['Cheap rope', 'spam'], ['Wrong page', 'trash']] as [$text, $state]) {
    wp_insert_comment(['comment_post_ID' => 10, 'comment_author' => 'Grace', 'comment_content' => $text, 'comment_approved' => $state]);
}
