<?php
// Adds posts and comments, from WordPress's folder, and gives the list of posts its usual length.
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require 'wp-load.php';

wp_set_current_user(1);
delete_user_meta(1, 'edit_post_per_page');
$titles = [
    'Open day in June', 'Winter storage', 'New safety boat', 'Junior training', 'Clubhouse roof', 'Radio course',
    'Prize-giving dinner', 'Evening series results', 'Crane weekend', 'Harbour dues',
];
foreach ($titles as $index => $title) {
    $content = "<!-- wp:paragraph -->\n<p>Details are on the notice board, and members can ask at the bar.</p>\n<!-- /wp:paragraph -->";
    $date = sprintf('2026-05-%02d 10:00:00', $index + 1);
    wp_insert_post(['import_id' => 20 + $index, 'post_title' => $title, 'post_status' => 'publish', 'post_content' => $content, 'post_date' => $date]);
}
$comments = [
    ['Tom Reyes', 'Can I bring a guest?', 0], ['Best Deals', 'Discount watches, click here', 0],
    ['Mina Okafor', 'Is there parking nearby?', 1], ['Lars Berg', 'I can help with the barbecue.', 1],
];
foreach ($comments as $index => [$author, $text, $state]) {
    $date = sprintf('2026-05-%02d 18:00:00', $index + 2);
    wp_insert_comment(['comment_post_ID' => 20, 'comment_author' => $author, 'comment_content' => $text, 'comment_approved' => $state, 'comment_date' => $date]);
}
